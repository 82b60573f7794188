import pytest
from websockets.frames import Frame, Opcode

from fleetfire_gateway.sockets.plain_frames import lone_payload, text_frame


@pytest.mark.parametrize("size", [0, 1, 125, 126, 127, 65_535, 65_536])
def test_frame_is_written_as_the_library_writes_it(size):
    assert text_frame(b"x" * size) == Frame(Opcode.TEXT, b"x" * size).serialize(mask=False)


@pytest.mark.parametrize("size", [0, 1, 125, 126, 127, 4096])
def test_only_one_whole_frame_takes_the_short_cut(size):
    payload = bytes(index % 128 for index in range(size))
    frame = Frame(Opcode.TEXT, payload).serialize(mask=True)
    assert lone_payload(frame) == payload
    assert {lone_payload(frame[:end]) for end in range(len(frame))} == {None}
    assert lone_payload(frame + b"\x81") is None
    assert lone_payload(frame + frame) is None


def test_fragment_and_unmasked_frame_are_left_to_the_library():
    assert lone_payload(Frame(Opcode.TEXT, b"{}", fin=False).serialize(mask=True)) is None
    assert lone_payload(Frame(Opcode.TEXT, b"{}").serialize(mask=False)) is None
