import pytest
from websockets.frames import Frame, Opcode

from fleetfire_gateway.sockets.socket import text_frame


@pytest.mark.parametrize("size", [0, 1, 125, 126, 127, 65_535, 65_536])
def test_frame_is_written_as_the_library_writes_it(size):
    assert text_frame(b"x" * size) == Frame(Opcode.TEXT, b"x" * size).serialize(mask=False)
