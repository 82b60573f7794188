"""A stream on JetStream. Reads go through the stream's leader, since direct gets can be seconds stale."""

import asyncio
from base64 import b64decode
from collections.abc import Container, Sequence

from fleetfire.server.broker.checks import check_name, check_payload
from fleetfire.server.broker.interface import (
    Append,
    BrokerError,
    Conflict,
    Entry,
    Full,
    NoSpace,
    StreamSpec,
    Unavailable,
    Usage,
)
from fleetfire.server.broker.nats import api
from fleetfire.server.broker.nats.allowance import Allowance
from fleetfire.server.broker.nats.api import JetStreamError, JetStreamFull, Json
from fleetfire.server.broker.nats.connection import NatsConnection
from fleetfire.server.broker.nats.declaration import Declaration
from fleetfire.server.broker.nats.socket import NatsSocket, NoResponders
from fleetfire.server.broker.nats.space import Space, drops_entries_when_full

# Followers answer their leader every second, but a leader without them takes over ten to step down.
_SILENT_FOLLOWER_NANOSECONDS = api.nanoseconds(4)
_ONLY_AFTER = b"NATS/1.0\r\nNats-Expected-Last-Subject-Sequence: %d\r\n\r\n"
# An entry's frame and header on disk, without its subject.
_ENTRY_OVERHEAD = 100
# With less than this free, a purge on 2.9 goes entry by entry.
_PLENTY = 2**30


def limits(spec: StreamSpec) -> Json:
    if spec.keeps_limits:
        return {}
    return {
        "max_msgs": spec.max_entries or -1,
        "max_msgs_per_subject": 1 if spec.latest_only else spec.max_per_key or -1,
        "max_age": api.nanoseconds(spec.max_age_seconds or 0),
        "discard": "new",
        "discard_new_per_subject": spec.max_per_key is not None and not spec.latest_only,
    }


class NatsStream:
    def __init__(
        self, connection: NatsConnection, declaration: Declaration, space: Space, prefix: str
    ) -> None:
        self._connection = connection
        self._space = space
        self._allowance = Allowance(self.usage)
        self._declaration = declaration
        self._prefix = prefix

    async def append(self, key: str, data: bytes, *, after: int | None = None) -> int:
        [result] = await self.append_all([(key, data, after)])
        if isinstance(result, BrokerError):
            raise result
        return result

    async def append_all(self, appends: Sequence[Append]) -> list[int | BrokerError]:
        for key, data, _ in appends:
            check_name(key)
            check_payload(data)
        results: dict[int, int | BrokerError] = {}

        async def send_the_rest(socket: NatsSocket) -> None:
            if self._must_stop_short(socket):
                results.update(await self._refuse_excess(appends, results))
            replies = {
                index: socket.request(self._prefix + key, data, b"" if after is None else _ONLY_AFTER % after)
                for index, (key, data, after) in enumerate(appends)
                if index not in results
            }
            for index, reply in replies.items():
                try:
                    results[index] = api.parse_reply(await reply)["seq"]
                    self._space.note_write()
                except NoResponders:
                    continue
                except asyncio.CancelledError:
                    # Or each that fails from now on would be logged as an error that nobody has read.
                    for unread in replies.values():
                        unread.cancel()
                    raise
                except Unavailable as error:
                    if isinstance(error, JetStreamFull) and error.is_servers:
                        self._space.note_refusal()
                    results[index] = _why_not_stored(error, appends[index])
            if len(results) < len(appends):
                # Nothing took those, so it is safe for the declaration to create the stream and try again.
                raise NoResponders("JetStream is not answering.")

        try:
            await self._declaration.run(send_the_rest)
        except Unavailable as error:
            return [results.get(index, error) for index in range(len(appends))]
        return [results[index] for index in range(len(appends))]

    async def last(self, key: str) -> Entry | None:
        check_name(key)
        return await self._read({"last_by_subj": self._prefix + key})

    async def first(self, key: str | None = None, *, start: int = 1) -> Entry | None:
        if key is not None:
            check_name(key)
        # A bare ">" is read in plain order, and so is not misled by what `remove` does to a key's index.
        return await self._read({"seq": max(start, 1), "next_by_subj": self._prefix + key if key else ">"})

    async def get(self, seq: int) -> Entry | None:
        return await self._read({"seq": seq}) if seq > 0 else None

    async def remove(self, seq: int) -> None:
        # A cluster never answers a request to delete past the stream's end.
        if await self.get(seq) is not None:
            await self._delete(seq)

    async def purge(self, key: str) -> None:
        check_name(key)
        if await self._purge_would_waste_space():
            start = 1
            while entry := await self.first(key, start=start):
                await self._delete(entry.seq)
                start = entry.seq + 1
        else:
            await self._call("PURGE", {"filter": self._prefix + key})

    async def size(self) -> int:
        size: int = (await self._info())["state"]["messages"]
        return size

    async def last_seq(self) -> int:
        last_seq: int = (await self._info())["state"]["last_seq"]
        return last_seq

    async def keys(self) -> dict[str, int]:
        counts: dict[str, int] = {}
        offset = 0
        while True:
            info = await self._info({"subjects_filter": self._prefix + "*", "offset": offset})
            page = info["state"].get("subjects") or {}
            counts.update((subject.removeprefix(self._prefix), count) for subject, count in page.items())
            offset += len(page)
            if not page or offset >= info["total"]:
                return counts

    async def usage(self) -> Usage:
        info = await self._info()
        free = await self._space.free(self._connection.socket, info)
        copies, followers = info["config"]["num_replicas"], info.get("cluster", {}).get("replicas") or ()
        following = sum(not peer.get("offline") and peer["current"] for peer in followers)
        return Usage(info["state"]["bytes"], free, copies, max(copies - 1 - following, 0))

    def _must_stop_short(self, socket: NatsSocket) -> bool:
        if self._declaration.is_reserved:
            return drops_entries_when_full(socket)
        # A domain may be a cluster's, whatever kind of server we are connected to.
        return bool(socket.client.greeting.get("cluster") or socket.names.domain)

    async def _refuse_excess(self, appends: Sequence[Append], settled: Container[int]) -> dict[int, NoSpace]:
        sizes = {
            index: _ENTRY_OVERHEAD + len(self._prefix) + len(key) + len(data)
            for index, (key, data, _) in enumerate(appends)
            if index not in settled
        }
        await self._allowance.prepare(sum(sizes.values()))
        return {
            index: NoSpace("NATS is all but at its storage limit.")
            for index, size in sizes.items()
            if not self._allowance.spend(size)
        }

    async def _purge_would_waste_space(self) -> bool:
        """Until it restarts, 2.9 counts what was purged as stored. What was deleted it does not."""
        if self._connection.socket.client.version >= (2, 10):
            return False
        free = (await self.usage()).free
        return free is not None and free < _PLENTY

    async def _delete(self, seq: int) -> None:
        try:
            await self._call("MSG.DELETE", {"seq": seq, "no_erase": True})
        except JetStreamError as refusal:
            # Someone may have been quicker, and one code for that is also the code of any failed deletion.
            if refusal.code not in (api.NO_SEQUENCE, api.DELETE_FAILED) or await self.get(seq):
                raise

    async def _read(self, query: Json) -> Entry | None:
        try:
            message = (await self._call("MSG.GET", query))["message"]
        except JetStreamError as refusal:
            if refusal.code == api.NO_ENTRY:
                return None
            raise
        key = message["subject"].removeprefix(self._prefix)
        return Entry(message["seq"], key, b64decode(message.get("data", "")))

    async def _info(self, query: Json | None = None) -> Json:
        async def ask(socket: NatsSocket) -> Json:
            info = await api.call(socket, f"STREAM.INFO.{self._declaration.name}", query)
            if not _takes_writes(info):
                raise JetStreamError(api.NO_LEADER, "the stream has no leader with a majority")
            return info

        return await self._declaration.run(ask)

    async def _call(self, verb: str, body: Json | None) -> Json:
        method = f"STREAM.{verb}.{self._declaration.name}"
        return await self._declaration.run(lambda socket: api.call(socket, method, body))


def _why_not_stored(error: Unavailable, append: Append) -> BrokerError:
    key, _, after = append
    if isinstance(error, JetStreamError):
        if error.code in (api.WRONG_LAST_SEQUENCE, api.WRITE_IN_FLIGHT):
            return Conflict(f"The last entry of {key} is not {after}.")
        # A failing disk has the same code.
        if error.code == api.STORE_FAILED and "maximum messages" in error.description:
            return Full(f"There is no room for another entry of {key}.")
    return error


def _takes_writes(info: Json) -> bool:
    """A follower describes a stream that has no leader, and so does a leader that has been cut off."""
    replicas: int = info["config"]["num_replicas"]
    if replicas == 1:
        return True
    cluster = info.get("cluster") or {}
    heard = sum(
        not follower.get("offline") and follower["active"] < _SILENT_FOLLOWER_NANOSECONDS
        for follower in cluster.get("replicas") or ()
    )
    return bool(cluster.get("leader")) and 1 + heard > replicas // 2
