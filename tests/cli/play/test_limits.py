"""What is said of each limit on time, before it strikes and after."""

import pytest

from fleetfire import Table
from fleetfire.games.catalog import PRESETS
from fleetfire.games.facts import Next
from fleetfire.protocol import events
from fleetfire_cli.play import wording
from fleetfire_cli.play.limits import Limits

HOUR = 3_600_000


def table_of(awaited=None, *, away=(), name="{left}"):
    table = Table("host")
    options = {
        "turn_seconds": 60,
        "read_seconds": 60,
        "away_seconds": 120,
        "verified": True,
        "watchable": False,
    }
    opened = events.Opened(
        format=1, room_code="ABC234", game="classic", rules=PRESETS["classic"], quick_match=True, **options
    )
    joined = [
        events.Joined(seat="host", name="Ann", bot=False),
        events.Joined(seat="guest", name=name, bot=False),
    ]
    for n, event in enumerate([opened, *joined, *(events.Away(seat=seat) for seat in away)], start=1):
        table.apply(event.model_copy(update={"n": n, "next": awaited}))
    return table


@pytest.mark.parametrize(
    ("action", "seat", "deadline", "expires", "is_offline", "words"),
    [
        ("FIRE", "guest", 50_000, {}, False, None),
        ("FIRE", "host", 9_000, {}, False, "You have 0:09 to move."),
        ("FIRE", "guest", 50_000, {"guest": 110_000}, False, "{left} is away, and has 0:50 to move."),
        ("FIRE", "host", 50_000, {"guest": 110_000}, False, "{left} is away, and loses in 1:50 unless back."),
        ("REPORT", "guest", 59_000, {}, False, None),
        ("REVEAL", "guest", 40_000, {}, False, "{left} has 0:40 to show the fleet."),
        (
            "FIRE",
            "host",
            50_000,
            {"round": 200_000},
            False,
            "time limit in 3:20. The slower player then loses.",
        ),
        ("FIRE", "host", 50_000, {}, True, "you lose in about 0:50."),
        ("FIRE", "guest", 50_000, {}, True, "you lose in about 2:00."),
        ("FIRE", "host", -1, {}, True, "The game is over, unless the server is down."),
    ],
)
def test_the_limit_that_will_strike_first_is_shown(action, seat, deadline, expires, is_offline, words):
    table = table_of(Next(action=action, seats=[seat], deadline=deadline), away={"guest"} & set(expires))
    limits = Limits(table, "host")
    limits.expires = events.Expiries(**{"round": HOUR} | expires)
    notice = limits.notice(0, 0 if is_offline else None)
    assert notice.text(0).endswith(words) if words else notice is None


@pytest.mark.parametrize(
    ("winner", "limit", "words"),
    [
        ("host", "away", "You win! Bob stayed away for too long."),
        ("guest", "answer", "Bob wins. You did not answer a shot in time."),
        ("guest", "turn", "Bob wins. You did not move in time."),
        ("guest", "lifetime", "Bob wins. The round reached its time limit, and you had taken longer."),
        (None, "lifetime", "Nobody wins. The round reached its time limit."),
        (None, "placing", "Nobody wins. Neither fleet was placed in time."),
        (None, "proof", "Nobody wins. The winning fleet was not shown in time."),
        ("host", "a newer one", "You win! Bob ran out of time."),
    ],
)
def test_the_result_says_which_limit_it_was(winner, limit, words):
    result = events.Finished(winner=winner, reason="timed_out", limit=limit)
    assert wording.outcome(table_of(name="Bob"), "host", result) == words
