"""Turn the protocol's pydantic models into the web app's TypeScript types.

Prints them, or with --write replaces the committed file.
"""

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from fleetfire.games.model import Model
from fleetfire.protocol import events, frames, http

WEB = Path(__file__).resolve().parents[1] / "web"
GENERATED = WEB / "src" / "protocol" / "generated.ts"
BANNER = "// Generated from lib/fleetfire/protocol by `make types`. Do not edit."


class Protocol(Model):
    client_frame: frames.ClientFrame
    notice: frames.Notice
    event: events.KnownEvent
    request: http.CreateRoom | http.TakeSeat | http.FindMatch
    reply: http.Ticket | http.RoomInfo | http.GameList | http.AppConfig | http.Problem


class UntitledFields(GenerateJsonSchema):
    """A title would give every field a type alias of its own."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def protocol_schema() -> dict[str, Any]:
    schema = Protocol.model_json_schema(schema_generator=UntitledFields)
    for model in schema["$defs"].values():
        # A frame's `type` has a default in Python, but is always on the wire.
        if "type" in model.get("properties", {}):
            model["required"] = sorted({*model.get("required", []), "type"})
    return schema


def typescript() -> str:
    command = [
        "node",
        str(WEB / "node_modules" / "json-schema-to-typescript" / "dist" / "src" / "cli.js"),
        "--no-additionalProperties",
        "--ignoreMinAndMaxItems",
        f"--bannerComment={BANNER}",
    ]
    schema = json.dumps(protocol_schema())
    return subprocess.run(command, input=schema, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help=f"replace {GENERATED.name}")
    if parser.parse_args().write:
        GENERATED.write_text(typescript(), encoding="utf-8")
    else:
        print(typescript(), end="")


if __name__ == "__main__":
    main()
