"""The AI's fleets, kept in the broker so that whichever replica holds a seat answers from the same one."""

from msgspec import Raw, Struct, json

from fleetfire.client.secret import Secret
from fleetfire.server.broker import Broker, Conflict, StreamSpec
from fleetfire_ai.outage import until_answered

FLEET_VERSION = 1

# One entry for each room: a round's fleet replaces the last round's, which has been revealed by then.
AI_FLEETS = StreamSpec("ai_fleets", latest_only=True)


class StoredFleet(Struct, frozen=True):
    version: int
    round: int
    secret: Raw


class NewerFleet(Exception):
    """A later release stored it, so the seat is for a replica of that release."""


class Fleets:
    def __init__(self, broker: Broker) -> None:
        self._stream = broker.stream(AI_FLEETS)

    async def recall(self, key: str, round_number: int) -> Secret | None:
        _, stored = await self._last(key)
        return _secret_in(stored) if stored and stored.round == round_number else None

    async def keep(self, key: str, round_number: int, secret: Secret) -> Secret:
        """Store a round's secret unless there is one already, and return the one that counts."""
        data = json.encode(StoredFleet(FLEET_VERSION, round_number, Raw(secret.model_dump_json())))
        return await until_answered(lambda: self._create(key, round_number, data)) or secret

    async def discard(self, key: str) -> None:
        await until_answered(lambda: self._stream.purge(key))

    async def _create(self, key: str, round_number: int, data: bytes) -> Secret | None:
        """The secret that was there first, if any. It may be ours, from an append that seemed to fail."""
        while True:
            seq, stored = await self._last(key)
            # A later round's means that this replica has slept, and has lost the seat.
            if stored is not None and stored.round >= round_number:
                return _secret_in(stored)
            try:
                await self._stream.append(key, data, after=seq)
            except Conflict:
                continue
            return None

    async def _last(self, key: str) -> tuple[int, StoredFleet | None]:
        entry = await until_answered(lambda: self._stream.last(key))
        if entry is None:
            return 0, None
        stored = json.decode(entry.data, type=StoredFleet)
        if stored.version > FLEET_VERSION:
            raise NewerFleet(f"The stored fleet has version {stored.version}.")
        return entry.seq, stored


def _secret_in(stored: StoredFleet) -> Secret:
    return Secret.model_validate_json(bytes(stored.secret))
