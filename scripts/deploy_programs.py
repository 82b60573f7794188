"""Installs the programs of `make check-deploy`, `make check-image` and `make check-pods`."""

import argparse
import shutil
import subprocess
import sys

from scripts.programs import SEARCH_PATH, TOOLS, Missing, Program, ensure, link, run

# Debian has no Kubernetes control plane, and its Compose is too old.
CONDA_PROGRAMS = ("kube-apiserver", "kube-controller-manager", "kubectl", "etcd", "docker-compose", "helm")
CONDA_PACKAGES = (
    "kubernetes-server=1.34",
    "kubernetes-client=1.34",
    "etcd",
    "docker-compose",
    "kubernetes-helm",
)

BUILDAH = Program(names=("buildah",), package="buildah", advice="buildah")
MMDEBSTRAP = Program(names=("mmdebstrap",), package="mmdebstrap", advice="mmdebstrap, or BASES=real")
PGREP = Program(names=("pgrep",), package="procps", advice="pgrep")
WGET = Program(names=("wget",), package="wget", advice="wget")
UIDMAP = Program(names=("newuidmap",), package="uidmap", advice="newuidmap")
IP = Program(names=("ip",), package="iproute2", advice="ip")


def ensure_conda_programs(folder: str, programs: tuple[str, ...], packages: tuple[str, ...]) -> None:
    prefix = TOOLS.parent / folder
    missing = [name for name in programs if not shutil.which(name, path=SEARCH_PATH)]
    if not missing:
        return
    micromamba = shutil.which("micromamba", path=SEARCH_PATH)
    if micromamba is None:
        raise Missing(
            f"These checks need {', '.join(missing)}. Put them on PATH, or install micromamba, "
            "with which they are fetched from conda-forge into .tools/."
        )
    options = ("--quiet", "--yes", "--override-channels", "--channel", "conda-forge")
    run(micromamba, "create", *options, "--prefix", str(prefix), *packages)
    # All of them, so that the versions suit each other.
    for name in programs:
        link(name, str(prefix / "bin" / name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=("deploy", "image", "pods"))
    parser.add_argument("--bases", choices=("stand-in", "real"), default="stand-in")
    options = parser.parse_args()
    if sys.platform != "linux":
        sys.exit("These checks run only on Linux.")
    try:
        if options.check != "image":
            ensure((WGET,))
            ensure_conda_programs("deploy", CONDA_PROGRAMS, CONDA_PACKAGES)
        if options.check != "deploy":
            ensure((BUILDAH, PGREP) if options.bases == "real" else (BUILDAH, PGREP, MMDEBSTRAP))
        if options.check == "pods":
            ensure((UIDMAP, IP))
    except Missing as error:
        sys.exit(f"{error} Then try again.")
    except subprocess.CalledProcessError:
        sys.exit("That step failed, for the reason above.")


if __name__ == "__main__":
    main()
