"""One frame of each kind that a client can send, written by hand from the documented protocol."""

from tests.lib.games.examples import SALT

V1 = [
    {"v": 1, **fields}
    for fields in (
        {"type": "HELLO"},
        {"type": "READY"},
        {"type": "QUIT"},
        {"type": "SHOT", "seq": 2**31 - 1, "coord": "J10"},
        {"type": "RESULT", "seq": 1, "outcome": "MISS"},
        {"type": "RESULT", "seq": 1, "outcome": "GAME_OVER", "ship": "PATROL_BOAT"},
        {"type": "CHAT", "text": 'Ahoy "you" \\ 😀'},
        {"type": "ERROR", "code": "FATAL"},
        {"type": "ERROR", "code": "CONFLICT", "detail": "Not now."},
    )
]

V2 = [
    {"v": 2, **fields}
    for fields in (
        {"type": "HELLO"},
        {"type": "HELLO", "token": "secret", "since": 7, "client": "tab", "attempt": 0},
        {"type": "PING"},
        {"type": "READY", "id": 1},
        {"type": "READY", "id": 1, "commitment": "a" * 64},
        {"type": "FIRE", "id": 2**53 - 1, "cells": ["A1", "Z26"]},
        {"type": "FIRE", "id": 1, "cells": ["A1"], "weapon": "bomb"},
        {"type": "REPORT", "id": 1, "results": [{"outcome": "MISS"}, {"outcome": "SUNK", "ship": "CARRIER"}]},
        {"type": "DRAW", "id": 1, "from": "A1", "to": "C3"},
        {"type": "REVEAL", "id": 1, "salt": SALT, "fleet": [{"ship": "SHIP_1", "cells": ["A1", "A2"]}]},
        {"type": "CHAT", "id": 1, "text": "Ahoy"},
        {"type": "RESIGN", "id": 1},
        {"type": "REMATCH", "id": 1},
        {"type": "LEAVE", "id": 1},
    )
]
