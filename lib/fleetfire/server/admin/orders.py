"""An operator's standing orders: maintenance, and blocked clients. They are read afresh for each request."""

import math
from contextlib import suppress
from typing import TypeVar

from msgspec import DecodeError, Struct, json

from fleetfire.clock import MINUTE_MS, Millis
from fleetfire.server.broker import Broker, NoSpace, StreamSpec
from fleetfire.server.refusal import Refusal

ORDERS = StreamSpec("orders", latest_only=True)
ORDER_VERSION = 1

_MAINTENANCE = "maintenance"
_BLOCK = "block-"
# Longer than a client goes on repeating a request, so that it tells its player at once.
_ASK_AGAIN_MS = MINUTE_MS


class _Maintenance(Struct):
    version: int
    message: str


class Block(Struct):
    version: int
    room_code: str
    until: Millis


_Order = TypeVar("_Order", _Maintenance, Block)


class Orders:
    def __init__(self, broker: Broker) -> None:
        self.stream = broker.stream(ORDERS)

    async def maintenance(self) -> str | None:
        order = await self._read(_MAINTENANCE, _Maintenance)
        return order.message if order else None

    async def set_maintenance(self, message: str | None) -> None:
        if message is None:
            await self.stream.purge(_MAINTENANCE)
        else:
            await self.stream.append(_MAINTENANCE, json.encode(_Maintenance(ORDER_VERSION, message)))

    async def refuse_in_maintenance(self) -> None:
        if (message := await self.maintenance()) is not None:
            detail = f"No new game can start during maintenance: {message}"
            raise Refusal("unavailable", detail, _ASK_AGAIN_MS, limit="maintenance")

    async def blocks(self) -> dict[str, Block]:
        """By client, lapsed ones included."""
        keys = [key for key in await self.stream.keys() if key.startswith(_BLOCK)]
        return {key.removeprefix(_BLOCK): block for key in keys if (block := await self._read(key, Block))}

    async def set_block(self, client: str, room_code: str, until: Millis, now: Millis) -> None:
        """A time that has passed lifts it. Lapsed blocks are cleared away here."""
        if until > now:
            await self.stream.append(_BLOCK + client, json.encode(Block(ORDER_VERSION, room_code, until)))
        else:
            await self.stream.purge(_BLOCK + client)
        for other, block in (await self.blocks()).items():
            if block.until <= now:
                await self.stream.purge(_BLOCK + other)

    async def refuse_if_blocked(self, client: str | None, now: Millis) -> None:
        block = await self._read(_BLOCK + client, Block) if client else None
        if block and (left := block.until - now) > 0:
            minutes = math.ceil(left / MINUTE_MS)
            wait = f"{minutes} min" if minutes < 120 else f"{math.ceil(minutes / 60)} hours"
            detail = f"This server's operator has blocked your address. Try again in {wait}."
            raise Refusal("rate-limited", detail, left, limit="blocked")

    async def _read(self, key: str, kind: type[_Order]) -> _Order | None:
        """Junk is no order. Nor is there any in a store that was too full for this stream to be made."""
        with suppress(DecodeError, UnicodeDecodeError, NoSpace):
            if entry := await self.stream.last(key):
                return json.decode(entry.data, type=kind)
        return None
