from collections import Counter

import pytest

from fleetfire.protocol.room_code import room_code_for
from fleetfire.server.rpc.messages import Beat, inbox_of
from fleetfire.server.rpc.replicas import Replicas

CODES = [room_code_for(str(number)) for number in range(5000)]


def test_fifth_replica_takes_a_fifth_of_the_rooms_and_no_other_room_moves():
    replicas = Replicas()
    for name in "abcd":
        replicas.hear(Beat(name), 0)
    before = [replicas.subject_for(code, 0) for code in CODES]
    replicas.hear(Beat("e"), 0)
    after = [replicas.subject_for(code, 0) for code in CODES]
    assert {new for old, new in zip(before, after, strict=True) if old != new} == {inbox_of("e")}
    assert list(Counter(after).values()) == pytest.approx([1000] * 5, rel=0.1)
    assert len({replicas.subject_for(CODES[0], attempt) for attempt in range(5)}) == 5
