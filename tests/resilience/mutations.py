"""Seeded generators of input that is nearly right."""

import json

from tests.resilience.scenes import raw_frame
from tests.wire import FLEET, SHIP_CELLS, WATER

_ODD_VALUES = (
    *(None, True, False, 0, 1, -1, 2, 26, 27, 2**31, 2**53 - 1, 2**53, 2**64, -(10**30), 0.5, 1.0, 1e308),
    *("", " ", "A0", "A1", "a1", "Z26", "A01", "A\u0661", "A" + "9" * 30, "HIT", "SUNK", "CARRIER", "hard"),
    *("\x00", "\ud800", "\u202e", "\N{SHIP}" * 101, "x" * 3000, '"},"n":1,"x":{"', "\\", "*", ">", "%s{}"),
    *([], [[]], [None], ["A1", "A1"], ["A1"] * 300, [[0, 0]], {}, {"": {}}, {"type": "PING"}, float("nan")),
)
_ODD_BYTES = (
    b"\x00",
    b"\xff",
    b"\r\n",
    b"\n",
    b" ",
    b'"',
    b"\\",
    b"%",
    b"%ff",
    b"..",
    b"/",
    b"[",
    b"-",
    b"9" * 40,
)
_ODD_SEGMENTS = (
    *("", ".", "..", "%2e%2e", "%00", "%", "%zz", "%ff", "%0d%0a", "%2F", "*", ">", "a" * 5000, "%E2%80%AE"),
    *("api", "v2", "rooms", "seats", "replay", "ws", "assets", "?role=%ff&role", "#", ";a", "%ED%A0%80"),
)
_ODD_HEADERS = {
    "Authorization": ("Bearer", "Bearer \xff", "Bearer a b", "Basic !", "Bearer " + "a" * 9000),
    "Content-Length": ("0", "1", "-1", "+2", "1e3", "9" * 30, "0" * 5000, "2, 2", "\xb2", "2 "),
    "Content-Type": ("text/plain; charset=utf-16", "multipart/form-data", ";;;", "\xff"),
    "Transfer-Encoding": ("chunked", "gzip", "chunked, chunked", "identity"),
    "X-Forwarded-For": (
        "",
        ",",
        "[",
        "[]:",
        "::",
        "1.2.3",
        "1.2.3.4:x",
        "fe80::1%",
        "\xff",
        "1.1.1.1," * 999,
    ),
    "Connection": ("close", "upgrade", "keep-alive, Upgrade", ",", "\xff"),
    "Upgrade": ("websocket", "WebSocket", "h2c", "websocket, h2c", ""),
    "Expect": ("100-continue", "nothing"),
    "Host": ("", "[", "a:b", "\xff", "a/b?c"),
    "Origin": ("null", "\xff"),
    "Cookie": ("=;=", "a" * 20_000),
    "If-None-Match": ("*", '"'),
    "Accept-Encoding": ("gzip", "gzip;q=x"),
    "Sec-WebSocket-Key": ("", "!", "\xff", "YQ=="),
    "Sec-WebSocket-Version": ("8", "x"),
    "Sec-WebSocket-Extensions": ("permessage-deflate", 'a; b="', ";"),
    "Sec-WebSocket-Protocol": ("chat", ",,", '"'),
}
_METHODS = ("GET", "POST", "HEAD", "PUT", "DELETE", "OPTIONS", "CONNECT", "TRACE", "PRI", "get", "")
_HANDSHAKE = (
    ("Connection", "Upgrade"),
    ("Upgrade", "websocket"),
    ("Sec-WebSocket-Key", "AAAAAAAAAAAAAAAAAAAAAA=="),
    ("Sec-WebSocket-Version", "13"),
)


def mutated_value(rng, value):
    """The same JSON, but for one place."""
    if isinstance(value, dict) and value and rng.random() < 0.95:
        key = rng.choice(list(value))
        if rng.random() < 0.8:
            return value | {key: mutated_value(rng, value[key])}
        rest = {name: item for name, item in value.items() if name != key}
        return rng.choice([rest, rest | {key.upper(): value[key]}, value | {"\ud800": 1}, value | {"v1": {}}])
    if isinstance(value, list) and value and rng.random() < 0.8:
        at = rng.randrange(len(value))
        middle = rng.choice(
            [[], [value[at]] * 2, [mutated_value(rng, value[at])], [mutated_value(rng, value[at])]]
        )
        return value[:at] + middle + value[at + 1 :]
    if type(value) is int and rng.random() < 0.5:
        return value + rng.randint(-10, 20)
    return rng.choice(_ODD_VALUES)


def mutated_bytes(rng, data):
    for _ in range(rng.randint(1, 3)):
        start = rng.randint(0, len(data))
        end = start + rng.choice([0, 1, 1, 2, 8, len(data)])
        patch = rng.choice([b"", rng.randbytes(1), rng.choice(_ODD_BYTES), data[start:end] * 2])
        data = data[:start] + patch + data[end:]
    return data


def mutated_json(rng, value):
    """One in three is left whole, so that what follows meets a game that has moved on."""
    kind = rng.randrange(6)
    data = json.dumps(mutated_value(rng, value) if kind < 3 else value).encode()
    return mutated_bytes(rng, data) if kind == 3 else data


def v1_frame(rng, number):
    shot = {"type": "SHOT", "seq": number, "coord": rng.choice(SHIP_CELLS + WATER)}
    result = {"type": "RESULT", "seq": number - rng.randint(0, 5)}
    frames = [
        *[shot, result | {"outcome": "MISS"}, result | {"outcome": "HIT"}] * 6,
        *[{"type": "HELLO"}, {"type": "READY"}, {"type": "CHAT", "text": "Ahoy"}] * 3,
        *[result | {"outcome": outcome, "ship": "CRUISER"} for outcome in ("SUNK", "SUNK", "GAME_OVER")],
        {"type": "ERROR", "code": "FATAL", "detail": "Oh"},
        {"type": "QUIT"},
    ]
    return {"v": 1} | rng.choice(frames)


def v2_frame(rng, number):
    fleet = [{"ship": ship, "cells": cells} for ship, cells in FLEET.items()]
    answer = rng.choice([{"outcome": "MISS"}, {"outcome": "HIT"}, {"outcome": "SUNK", "ship": "CRUISER"}])
    shots = rng.choice([1, 1, 1, 5])
    frames = [
        *[{"type": "FIRE", "cells": rng.sample(SHIP_CELLS + WATER, shots)}] * 6,
        *[{"type": "REPORT", "results": [answer] * shots}] * 6,
        *[{"type": "READY", "commitment": "0" * 64}, {"type": "REMATCH"}] * 3,
        *[{"type": "REVEAL", "salt": "0" * 32, "fleet": fleet}] * 3,
        {"type": "FIRE", "cells": ["E5"], "weapon": "bomb"},
        {"type": "DRAW", "from": "A1", "to": "B2"},
        {"type": "CHAT", "text": "Ahoy"},
        {"type": "RESIGN"},
        {"type": rng.choice(["LEAVE", "PING", "PING"])},
    ]
    return {"v": 2, "id": number} | rng.choice(frames)


def hello(rng, token):
    return {"v": 2, "type": "HELLO", "token": token, "since": rng.randrange(6), "client": "a", "attempt": 1}


def websocket_bytes(rng, payload):
    """Frames of any opcode, in any order, with any bits."""
    cut = rng.randint(0, len(payload))
    pieces = [
        raw_frame(1, payload),
        raw_frame(1, payload[:cut], fin=False) + raw_frame(9, b"?") + raw_frame(0, payload[cut:]),
        raw_frame(rng.randrange(128), payload[:cut], fin=rng.random() < 0.5),
        raw_frame(
            8, rng.choice([0, 999, 1000, 1005, 1006, 4409, 65535]).to_bytes(2) + rng.randbytes(cut % 3)
        ),
        mutated_bytes(rng, raw_frame(1, payload)),
        raw_frame(1, mutated_bytes(rng, payload)),
        rng.randbytes(rng.randint(1, 16)),
    ]
    return b"".join(rng.choices(pieces, weights=[4, 4, 1, 1, 1, 2, 1], k=rng.randint(1, 6)))


def room_options(rng, games):
    game = rng.choice(games)
    options = {"name": "Ada", "turnSeconds": 60, "readSeconds": 60, "verified": True, "watchable": True}
    rules = mutated_value(rng, game["rules"]) if rng.random() < 0.6 else game["rules"]
    return options | {"game": game["game"], "rules": rules}


def http_request(rng, method, path, body=b""):
    headers = [("Host", "fleetfire.test"), *(_HANDSHAKE if path.startswith("/ws/") else ())]
    if body and rng.random() < 0.3:
        headers.append(("Transfer-Encoding", "chunked"))
        body = b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body)
    elif body:
        headers.append(("Content-Length", str(len(body))))
    if rng.random() < 0.15:
        method = rng.choice(_METHODS)
    if rng.random() < 0.3:
        segments = path.split("/")
        at = rng.randint(0, len(segments))
        segments[at : at + rng.randint(0, 1)] = [rng.choice(_ODD_SEGMENTS)]
        path = rng.choice(["", "", "", "", "http://a", "http://[", "//"]) + "/".join(segments)
    for name in rng.sample(list(_ODD_HEADERS), rng.choice([0, 0, 1, 1, 3])):
        if rng.random() < 0.7:
            headers = [header for header in headers if header[0] != name]
        headers.append((name, rng.choice(_ODD_HEADERS[name])))
    lines = [f"{method} {path} HTTP/1.1", *(f"{name}: {value}" for name, value in headers), "", ""]
    request = "\r\n".join(lines).encode("latin-1") + body
    return mutated_bytes(rng, request) if rng.random() < 0.2 else request
