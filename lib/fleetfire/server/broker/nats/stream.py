"""A stream on JetStream. Reads go through the stream's leader, since direct gets can be seconds stale."""

from base64 import b64decode
from collections.abc import Sequence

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
from fleetfire.server.broker.nats.api import JetStreamError, Json
from fleetfire.server.broker.nats.connection import NatsConnection
from fleetfire.server.broker.nats.declaration import Declaration
from fleetfire.server.broker.nats.socket import NatsSocket, NoResponders

# Followers answer their leader every second, but a leader without them takes over ten to step down.
_SILENT_FOLLOWER_NANOSECONDS = api.nanoseconds(4)
_ONLY_AFTER = b"NATS/1.0\r\nNats-Expected-Last-Subject-Sequence: %d\r\n\r\n"


def limits(spec: StreamSpec) -> Json:
    return {
        "max_msgs": spec.max_entries or -1,
        "max_msgs_per_subject": 1 if spec.latest_only else spec.max_per_key or -1,
        "max_age": api.nanoseconds(spec.max_age_seconds or 0),
        "discard": "new",
        "discard_new_per_subject": spec.max_per_key is not None and not spec.latest_only,
    }


class NatsStream:
    def __init__(self, connection: NatsConnection, declaration: Declaration, prefix: str) -> None:
        self._connection = connection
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
            replies = {
                index: socket.request(self._prefix + key, data, b"" if after is None else _ONLY_AFTER % after)
                for index, (key, data, after) in enumerate(appends)
                if index not in results
            }
            for index, reply in replies.items():
                try:
                    results[index] = api.parse_reply(await reply)["seq"]
                except NoResponders:
                    continue
                except Unavailable as error:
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
        if await self.get(seq) is None:
            return
        try:
            await self._call("MSG.DELETE", {"seq": seq, "no_erase": True})
        except JetStreamError as refusal:
            # Someone may have been quicker, and one code for that is also the code of any failed deletion.
            if refusal.code not in (api.NO_SEQUENCE, api.DELETE_FAILED) or await self.get(seq):
                raise

    async def purge(self, key: str) -> None:
        check_name(key)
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
        return Usage((await self._info())["state"]["bytes"], None)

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
        if error.code == api.NO_RESOURCES:
            return NoSpace(str(error))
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
