"""A short cut past the `websockets` core for nearly all traffic: one text message in one whole frame."""

try:
    from websockets.speedups import apply_mask
except ImportError:
    from websockets.utils import apply_mask

_FINAL = 0x80
_MASKED = 0x80
FINAL_TEXT = _FINAL | 0x01
# In place of a length, these say that it follows in two bytes, or in eight.
_TWO_BYTES = 126
_EIGHT_BYTES = 127
_MASK_BYTES = 4


def text_frame(payload: bytes) -> bytes:
    """As a server sends it."""
    size = len(payload)
    if size < _TWO_BYTES:
        return b"%c%c%b" % (FINAL_TEXT, size, payload)
    if size <= 0xFFFF:
        return b"%c%c%b%b" % (FINAL_TEXT, _TWO_BYTES, size.to_bytes(2), payload)
    return b"%c%c%b%b" % (FINAL_TEXT, _EIGHT_BYTES, size.to_bytes(8), payload)


def lone_payload(data: bytes) -> bytes | None:
    """None unless `data` is exactly one frame from a client, which ends its message and is under 64 KiB."""
    if len(data) < 2 or data[0] < _FINAL or data[1] < _MASKED:
        return None
    size, mask_at = data[1] - _MASKED, 2
    if size == _TWO_BYTES:
        size, mask_at = int.from_bytes(data[2:4]), 4
    elif size == _EIGHT_BYTES:
        return None
    start = mask_at + _MASK_BYTES
    return apply_mask(data[start:], data[mask_at:start]) if len(data) == start + size else None
