"""Compares what each client sent and saw with the stored log. It knows the protocol, and none of our code."""

import json
from collections import Counter, defaultdict
from itertools import pairwise

from benchmarks.chaos.evidence import Evidence, Json, RecordedGame, RecordedSocket
from benchmarks.chaos.harms import Finding, Findings, Harm
from benchmarks.chaos.tournament_checker import check_tournament

_EVENT_OF = {
    "READY": "READIED",
    "FIRE": "FIRED",
    "REPORT": "REPORTED",
    "REVEAL": "REVEALED",
    "RESIGN": "RESIGNED",
    "LEAVE": "LEFT",
}
_PROPER_ENDINGS = ("sunk", "resigned")


def check(evidence: Evidence) -> list[Finding]:
    log = evidence.log
    rooms = {code: [event for record in log[code] for event in record["events"]] for code in log}
    entrants = {row["name"] for tournament in evidence.tournaments for row in tournament["standings"]}
    checks = [
        *((game.code, _check_game(game, log.get(game.code, []))) for game in evidence.games),
        *((each["code"], check_tournament(each, rooms)) for each in evidence.tournaments),
    ]
    found = [Finding(harm, code, detail) for code, findings in checks for harm, detail in findings]
    return found + _doubled_rooms(rooms, entrants)


def _doubled_rooms(rooms: dict[str, list[Json]], entrants: set[str]) -> list[Finding]:
    """Outside a tournament, each host has a name of its own and asks for one room."""
    hosted = defaultdict(list)
    for code, events in rooms.items():
        for event in events:
            if event["type"] == "JOINED" and event["seat"] == "host" and event["name"] not in entrants:
                hosted[event["name"]].append(code)
    return [
        Finding(Harm.GAME_DOUBLED, code, f"{name} asked for one room, and has {codes[0]} too")
        for name, codes in hosted.items()
        for code in codes[1:]
    ]


def _check_game(game: RecordedGame, records: list[Json]) -> Findings:
    events = [event for record in records for event in record["events"]]
    yield from _check_count("stored record", [record["revision"] for record in records], after=0)
    yield from _check_count("stored event", [event["n"] for event in events], after=0)
    yield from _check_ending(game, events)
    yield from _check_stored_moves(events)
    for seat, sockets in game.seats.items():
        yield from _check_view(seat, sockets, events)
        yield from _check_commands(seat, sockets, events)


def _check_count(what: str, numbers: list[int], *, after: int) -> Findings:
    for number in numbers:
        if number <= after:
            yield Harm.REPEAT, f"{what} {number} came after {after}"
        elif number > after + 1:
            yield Harm.GAP, f"{what} {number} came after {after}"
        after = max(after, number)


def _check_ending(game: RecordedGame, events: list[Json]) -> Findings:
    """Every player is honest and prompt, so any other ending is the server's doing."""
    endings = [(e["type"], e["reason"]) for e in events if e["type"] in ("FINISHED", "CLOSED")]
    if game.in_tournament and endings[1:] == [("CLOSED", "expired")]:
        # Its room closes by itself soon after the result.
        endings[1] = ("CLOSED", "left")
    if sum(kind == "FINISHED" for kind, _ in endings) > 1:
        yield Harm.RESULT_DOUBLED, f"it ended {endings}"
    # A seat that is too slow to reveal is called a cheat.
    if any(reason in ("timed_out", "expired", "cheated") for _, reason in endings):
        yield Harm.TIMED_OUT, f"it ended {endings}"
    if game.failure is not None:
        yield Harm.GAME_LOST, f"a client gave up: {game.failure}"
    elif endings not in [[("FINISHED", reason), ("CLOSED", "left")] for reason in _PROPER_ENDINGS]:
        yield Harm.GAME_LOST, f"it ended {endings}"
    elif any(event["type"] == "REVEALED" and not event["honest"] for event in events):
        yield Harm.GAME_LOST, "a seat did not answer from the fleet that it committed to"


def _check_stored_moves(events: list[Json]) -> Findings:
    """What holds for the AI's seat too, whose frames are not recorded."""
    moves = Counter((event["seat"], event["id"]) for event in events if "id" in event)
    for (seat, number), times in moves.items():
        if times > 1:
            yield Harm.MOVE_DOUBLED, f"{seat}'s command {number} is stored {times} times"
    play = [event for event in events if event["type"] in ("FIRED", "REPORTED")]
    for before, event in pairwise(play):
        if before["type"] == event["type"]:
            harm = Harm.MOVE_DOUBLED if before["seat"] == event["seat"] else Harm.MOVE_LOST
            yield harm, f"events {before['n']} and {event['n']} are both {event['type']}"


def _check_view(seat: str, sockets: list[RecordedSocket], events: list[Json]) -> Findings:
    """Each socket must carry on from the `since` of its HELLO, and show exactly what is stored."""
    stored = {event["n"]: event for event in events}
    seen: set[int] = set()
    for socket in sockets:
        shown = [frame for _, text in socket.received if "n" in (frame := json.loads(text))]
        if shown:
            since = json.loads(socket.sent[0].text).get("since", 0)
            yield from _check_count(f"{seat}'s event", [event["n"] for event in shown], after=since)
        for event in shown:
            seen.add(event["n"])
            if stored.get(event["n"]) != event:
                harm = Harm.RESULT_LOST if event["type"] == "FINISHED" else Harm.MOVE_LOST
                yield harm, f"{seat} saw {event}, but the log has {stored.get(event['n'])}"
    # A closed room takes no socket, so a client that was away at the close reads the rest over HTTP.
    finish = next((event["n"] for event in events if event["type"] == "FINISHED"), 0)
    last = max(seen, default=0) if len(sockets) > 1 else max(finish, *seen, 0)
    if unseen := set(range(1, last + 1)) - seen:
        yield Harm.GAP, f"{seat} never saw events {sorted(unseen)}"


def _check_commands(seat: str, sockets: list[RecordedSocket], events: list[Json]) -> Findings:
    sent = {frame["id"]: frame for s in sockets for _, text in s.sent if "id" in (frame := json.loads(text))}
    notices = [json.loads(text) for s in sockets for _, text in s.received if '"n":' not in text]
    refused = {n.get("id") for n in notices if n["type"] == "ERROR" and n["code"] != "RATE_LIMITED"}
    stored = {event["id"]: event for event in events if "id" in event and event["seat"] == seat}

    # A client goes on to its next command only once it takes the last for settled.
    accepted = set(sorted(sent)[:-1]) - refused
    accepted |= {notice["lastId"] for notice in notices if notice["type"] == "WELCOME"} - {0}
    for number in sorted(accepted - stored.keys()):
        yield Harm.MOVE_LOST, f"{seat}'s command {number} was accepted, but is not stored"
    for number, event in stored.items():
        if number not in sent or number in refused:
            yield Harm.MOVE_DOUBLED, f"{seat}'s command {number} is stored, but was refused or never sent"
        elif not _says_the_same(sent[number], event):
            yield Harm.MOVE_LOST, f"{seat} sent {sent[number]}, but the log has {event}"


def _says_the_same(command: Json, event: Json) -> bool:
    def answers(frame: Json) -> list[tuple[str, str | None]]:
        return [(result["outcome"], result.get("ship")) for result in frame.get("results", [])]

    return (
        _EVENT_OF[command["type"]] == event["type"]
        and answers(command) == answers(event)
        and all(command.get(name) == event.get(name) for name in ("cells", "commitment", "salt", "fleet"))
    )
