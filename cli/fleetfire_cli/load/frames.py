"""As much of the server's frames as a seat needs."""

import msgspec


class Next(msgspec.Struct, gc=False):
    action: str
    seats: tuple[str, ...]
    cells: tuple[str, ...] = ()


class ServerFrame(msgspec.Struct, gc=False, rename="camel"):
    type: str
    id: int | None = None
    seat: str | None = None
    # Events
    n: int = 0
    next: Next | None = None
    reason: str = ""
    # WELCOME
    head: int = 0
    last_id: int = 0
    # ERROR
    code: str = ""
    retry_after_ms: int | None = None


decode = msgspec.json.Decoder(ServerFrame).decode
