from random import Random

import pytest

from fleetfire.settings import Settings
from fleetfire_rooms.cluster.outages import OutageTracker
from fleetfire_rooms.room.context import Policy


class Replica:
    def __init__(self):
        self.now = 1_000_000
        self.tracker = OutageTracker(Policy.of(Settings()), lambda: self.now, Random(0))

    def run(self, seconds, has_heard=lambda now: now - 100):
        """Returns the gateway's lag."""
        for _ in range(seconds * 2):
            self.now += 500
            self.tracker.heard_broker()
            self.tracker.heard_beat("east", has_heard(self.now))
        return self.tracker.context().gateways["east"].lag


def test_link_that_stalled_one_way_counts_as_slow_for_a_minute():
    replica = Replica()
    assert replica.run(5) == 100
    assert replica.run(4, lambda _: 0) == 4100
    assert replica.run(50) == 4100
    assert replica.run(11) == 100


def test_released_gateway_that_tells_nothing_of_its_link_has_no_lag():
    assert Replica().run(5, lambda _: None) == 0


@pytest.mark.parametrize("jump", [300_000, -300_000])
def test_clock_that_jumps_is_an_outage(jump):
    replica = Replica()
    replica.run(5)
    replica.now += jump
    assert not replica.tracker.is_steady
    assert replica.run(1) == 100
    assert replica.tracker.context().steady_since == replica.now - 500


@pytest.mark.parametrize(
    ("pause", "is_slow", "kept_out"), [(500, False, False), (500, True, True), (2500, False, True)]
)
def test_gateway_that_was_slow_or_missed_its_beats_may_have_kept_a_player_out(pause, is_slow, kept_out):
    replica = Replica()
    replica.run(5)
    left_at = replica.now
    replica.now += pause
    replica.tracker.heard_beat("east", None, is_slow=is_slow)
    replica.run(5)
    context = replica.tracker.context()
    assert context.may_have_kept_out(left_at) == kept_out
    assert not context.may_have_kept_out(left_at + pause)


def test_operators_command_is_not_taken_for_a_gateway_that_has_fallen_silent():
    replica = Replica()
    replica.run(5)
    replica.tracker.heard_gateway("admin")
    replica.run(5)
    assert not replica.tracker.context().may_have_kept_out(replica.now - 5000)
