"""The backup file: writing, checking and restoring it. docs/reference/formats.md describes it."""

import io
import secrets
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import contextmanager
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from msgspec import Struct, json, msgpack

from fleetfire.clock import Millis, now
from fleetfire.games.errors import Malformed
from fleetfire.server.admin.lasting import Item, Lasting
from fleetfire.server.admin.orders import ORDERS
from fleetfire.server.broker import Broker
from fleetfire.server.refusal import Refusal

BACKUP_VERSION = 1

_FORMAT = "fleetfire-backup"
_MANIFEST = "manifest.json"
_LENGTH_BYTES = 4
# Among the orders: the id of the backup whose restore has begun, and has not ended.
_RESTORING = "restoring"


class _Heading(Struct):
    format: str
    version: int


class Manifest(_Heading, rename="camel"):
    id: str
    taken_at: Millis
    # How many items each part has.
    parts: dict[str, int]
    damaged: list[str]


class _Pipe(io.BytesIO):
    """Keeps what is written until it is taken. Told that it has no position, `ZipFile` never goes back."""

    def tell(self) -> int:
        raise OSError

    def take(self) -> bytes:
        taken = self.getvalue()
        self.seek(0)
        self.truncate()
        return taken


async def write_backup(parts: Sequence[Lasting]) -> AsyncIterator[bytes]:
    """The manifest comes last, so a backup that fails on the way never passes for a whole one."""
    manifest, pipe = Manifest(_FORMAT, BACKUP_VERSION, secrets.token_hex(8), now(), {}, []), _Pipe()
    with ZipFile(pipe, "w", ZIP_DEFLATED) as file:
        for part in parts:
            manifest.parts[part.name] = 0
            with file.open(part.name, "w", force_zip64=True) as member:
                async for item in part.save():
                    packed = msgpack.encode(item)
                    member.write(len(packed).to_bytes(_LENGTH_BYTES) + packed)
                    manifest.parts[part.name] += 1
                    if chunk := pipe.take():
                        yield chunk
            manifest.damaged += part.damaged
        file.writestr(_MANIFEST, json.encode(manifest))
    yield pipe.take()


class Backup:
    """A file that has been read to its end and found whole. Otherwise, raises `Malformed`."""

    def __init__(self, file: IO[bytes]) -> None:
        with _reading():
            self._zip = ZipFile(file)
            text = self._zip.read(_MANIFEST)
            heading = json.decode(text, type=_Heading)
        if heading.format == _FORMAT and heading.version > BACKUP_VERSION:
            raise from_a_later_release()
        with _reading():
            self.manifest = json.decode(text, type=Manifest)
            counts = {name: sum(1 for _ in self._items(name)) for name in self.manifest.parts}
            if (heading.format, counts) != (_FORMAT, self.manifest.parts):
                raise ValueError

    async def restore(self, broker: Broker, parts: Sequence[Lasting]) -> None:
        """Loads the parts last first. Nothing is written unless all of it can be."""
        if self.manifest.parts.keys() - {part.name for part in parts}:
            raise from_a_later_release()
        held = [part for part in parts if part.name in self.manifest.parts]
        for part in held:
            for item in self._items(part.name):
                part.check(item)

        orders, own_id = broker.stream(ORDERS), self.manifest.id.encode()
        begun = await orders.last(_RESTORING)
        if begun is None or begun.data != own_id:
            for part in parts:
                if await part.is_in_use():
                    raise Refusal("not-now", f"That store holds {part.name}. Restore into one that has none.")
        await orders.append(_RESTORING, own_id)
        for part in reversed(held):
            await part.load(self._items(part.name))
        await orders.purge(_RESTORING)

    def _items(self, name: str) -> Iterator[Item]:
        with self._zip.open(name) as member:
            while length := member.read(_LENGTH_BYTES):
                yield msgpack.decode(member.read(int.from_bytes(length)), type=Item)


def from_a_later_release() -> Malformed:
    return Malformed("A later release of Fleetfire wrote that backup. Restore it with that release.")


@contextmanager
def _reading() -> Iterator[None]:
    """A file's bytes can be wrong in any way, and so can fail with any error."""
    try:
        yield
    except Exception:
        raise Malformed(
            "That is not a whole Fleetfire backup: it is damaged, cut short, or another file."
        ) from None
