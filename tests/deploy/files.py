"""Reading the Dockerfile, the Compose file and the manifests."""

import os
import re
from unittest import mock

import yaml

from devtools.programs import ROOT
from fleetfire.settings import Settings, variables_in_use

K8S = ROOT / "k8s"
OVERLAYS = sorted(path.name for path in (K8S / "overlays").iterdir())
COMPONENTS = sorted(path.name for path in (K8S / "components").iterdir())


def read_yaml(path):
    return yaml.safe_load((ROOT / path).read_text())


def image_variables():
    last_stage = (ROOT / "Dockerfile").read_text().rpartition("\nFROM ")[2]
    return dict(re.findall(r"^ENV (\w+)=(\S+)$", last_stage, re.MULTILINE))


def compose_services():
    return read_yaml("docker-compose.yml")["services"]


def settings_from(variables):
    """What a process would make of them. A misspelt name, which it would ignore, fails here."""
    with mock.patch.dict(os.environ, variables, clear=True):
        unread = {name for name in variables if name.startswith("FLEETFIRE_")}
        unread -= set(variables_in_use().values())
        assert not unread, f"There is no such setting: {unread}"
        return Settings()


def out_of_date(generated):
    return [path for path, text in generated.items() if path.read_text(encoding="utf-8") != text]
