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
from fleetfire.protocol import events, frames, http, tournaments

WEB = Path(__file__).resolve().parents[1] / "web"
GENERATED = WEB / "src" / "protocol" / "generated.ts"
BANNER = "// Generated from lib/fleetfire/protocol by `make types`. Do not edit."
EVENT_FIELDS = {"v", "n", "at", "next", "id"}


class Protocol(Model):
    client_frame: frames.ClientFrame
    notice: frames.Notice
    event: events.KnownEvent
    request: http.CreateRoom | http.TakeSeat | http.FindMatch | tournaments.CreateTournament
    reply: (
        http.Ticket
        | http.RoomInfo
        | http.GameList
        | http.MatchQueues
        | http.Maintenance
        | http.AppConfig
        | http.Problem
        | tournaments.TournamentInfo
        | tournaments.TournamentTicket
        | tournaments.EntrantTicket
        | tournaments.Place
    )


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
    share_event_fields(schema)
    return schema


def share_event_fields(schema: dict[str, Any]) -> None:
    """Declare what all events have in common once, in an interface that each of them extends."""
    models = schema["$defs"]
    event_models = [model for model in models.values() if model.get("properties", {}).keys() >= EVENT_FIELDS]
    first = event_models[0]
    models["EventFields"] = {
        "title": "EventFields",
        "type": "object",
        "properties": {name: field for name, field in first["properties"].items() if name in EVENT_FIELDS},
        "required": [name for name in first["required"] if name in EVENT_FIELDS],
    }
    for model in event_models:
        model["extends"] = [{"$ref": "#/$defs/EventFields"}]
        model["properties"] = {
            name: field for name, field in model["properties"].items() if name not in EVENT_FIELDS
        }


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
