from collections import Counter
from types import SimpleNamespace

import pytest

from fleetfire.clock import MINUTE_MS
from fleetfire.server.broker import Unavailable
from fleetfire.server.broker.embedded import EmbeddedBroker
from fleetfire.server.refusal import Refusal
from fleetfire_rooms.cluster.alarm_clock import RINGING_AT_ONCE, AlarmClock
from fleetfire_rooms.storage.alarms import Alarms
from fleetfire_rooms.storage.damage import DamageList
from fleetfire_rooms.storage.records import TooNew

NOW = 1000 * MINUTE_MS + 30_000
CODES = [f"AAAAA{letter}" for letter in "ABCDEFGHJKMNPQRSTUVW"]


async def ringing(errors, damage=None):
    """Every room's alarm is due, and its change fails with its next error. With none left, it is gone."""
    alarms, rings = Alarms(EmbeddedBroker()), Counter()
    for code in CODES:
        await alarms.set(code, NOW - 1)

    async def change(code, _):
        rings[code] += 1
        raise errors[code].pop() if errors.get(code) else Refusal("no-such-room", "")

    clock = AlarmClock(
        alarms,
        SimpleNamespace(change=change),
        damage or DamageList(),
        SimpleNamespace(awake=None),
        SimpleNamespace(is_steady=True, epoch=0),
        SimpleNamespace(owns=lambda _: True),
        lambda: NOW,
    )
    return clock, alarms, rings


async def test_room_that_makes_no_sense_holds_up_no_other_and_is_tried_again_in_a_minute():
    assert len(CODES) > RINGING_AT_ONCE
    clock, alarms, rings = await ringing({CODES[0]: [AssertionError()]}, damage := DamageList())
    await clock.tick()
    assert list(damage.rooms) == [CODES[0]]
    assert rings == dict.fromkeys(CODES, 1)
    assert (await alarms.read(1001, 1))[0] == [(NOW + MINUTE_MS, CODES[0])]


async def test_after_an_outage_only_the_alarm_that_failed_rings_again():
    clock, alarms, rings = await ringing({CODES[0]: [Unavailable()], CODES[1]: [TooNew(), TooNew()]})
    with pytest.raises(Unavailable):
        await clock.tick()
    await clock.tick()
    assert rings == dict.fromkeys(CODES, 1) | {CODES[0]: 2}
    assert (await alarms.read(1001, 1))[0] == [(NOW + MINUTE_MS, CODES[1])]
