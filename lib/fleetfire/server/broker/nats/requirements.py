"""What Fleetfire needs of a server."""

from fleetfire.server.broker.interface import MAX_PAYLOAD, Misconfigured, Unavailable
from fleetfire.server.broker.nats.account import Account, read_account
from fleetfire.server.broker.nats.api import JetStreamError, call
from fleetfire.server.broker.nats.reservation import HOW_MUCH, Reservation
from fleetfire.server.broker.nats.socket import NatsSocket, NoResponders

# Earlier servers cannot refuse an append for one key's count.
_OLDEST = (2, 9, 0)
# A 2.9.10 cluster lets several writers win one compare-and-set. This is the first version seen not to.
_OLDEST_FOR_REPLICAS = (2, 10, 27)
# The first version without each fault, and the fault. A server is told of the first that it has.
_FAULTS = {
    (2, 10): "it counts purged rooms against its storage limit until it restarts, and cannot sync each write",
    (2, 12, 3): "in a cluster, its nodes come to disagree on the limits for each address after a restart",
}
_MOST_REPLICAS = 5
_HEADER_BYTES = 100
_JETSTREAM_OFF = {10039, 10076}


def check_replicas(replicas: int) -> None:
    if not 1 <= replicas <= _MOST_REPLICAS:
        raise Misconfigured(
            f"NATS cannot keep {replicas} stream replicas: set FLEETFIRE_STREAM_REPLICAS to 1, 3 or 5."
        )


def check_server(socket: NatsSocket, replicas: int) -> None:
    greeting, server = socket.client.greeting, f"NATS at {socket.address}"
    version = socket.client.version
    if version < _OLDEST:
        raise Misconfigured(f"{server} is version {_dotted(version)}: upgrade it to 2.9 or later.")
    # With a domain, the streams may be on other servers than the one that greets us.
    is_replicating = replicas > 1 and socket.names.domain in (None, greeting.get("domain"))
    if is_replicating and not greeting.get("cluster"):
        raise Misconfigured(
            f"{server} is a lone server and cannot keep {replicas} stream replicas: "
            "run a cluster, or set FLEETFIRE_STREAM_REPLICAS to 1."
        )
    if is_replicating and version < _OLDEST_FOR_REPLICAS:
        raise Misconfigured(
            f"{server} is version {_dotted(version)}, whose replicated streams can accept conflicting moves: "
            f"upgrade it to {_dotted(_OLDEST_FOR_REPLICAS)} or later, or set FLEETFIRE_STREAM_REPLICAS to 1."
        )
    if socket.client.max_payload < MAX_PAYLOAD + _HEADER_BYTES:
        raise Misconfigured(
            f"{server} takes messages of only {socket.client.max_payload} bytes: set its max_payload to 1MB."
        )


def known_fault(socket: NatsSocket) -> str | None:
    """What is wrong with a version that is fit to use all the same."""
    version = socket.client.version
    fault = next((fault for mended, fault in _FAULTS.items() if version < mended), None)
    return fault and f"NATS {_dotted(version)} has a known fault: {fault}. Upgrade it to 2.15 or later."


async def check_account(socket: NatsSocket, replicas: int, max_bytes: int | None) -> None:
    account = await _read_account(socket, replicas)
    if account.must_reserve and Reservation(1, max_bytes).size_in(account) is None:
        # Once the streams exist, a command such as `admin list` need not be told.
        ours = await call(socket, "STREAM.NAMES", {"subject": f"{socket.names.prefix}.>"})
        if not ours["streams"]:
            raise Misconfigured(HOW_MUCH)


async def _read_account(socket: NatsSocket, replicas: int) -> Account:
    try:
        return await read_account(socket, replicas)
    except Unavailable as error:
        expected = socket.names.domain or socket.client.greeting.get("jetstream")
        absent = isinstance(error, NoResponders) and not expected
        if absent or (isinstance(error, JetStreamError) and error.code in _JETSTREAM_OFF):
            raise Misconfigured(
                f"NATS at {socket.address} has no JetStream: "
                "start nats-server with --jetstream, and enable it for this account. "
                "On a leaf node, set FLEETFIRE_NATS_DOMAIN."
            ) from None
        if "permissions violation" in str(socket.client.last_fault).lower():
            raise Misconfigured(
                f"NATS at {socket.address} denies this user a subject: "
                f"allow {socket.names.prefix}.>, _INBOX.> and $JS.>."
            ) from None
        if isinstance(error, NoResponders) and socket.names.domain:
            # Not a mistake for sure: a leaf node may have yet to reach its hub.
            raise Unavailable(
                f"Nothing answers for the JetStream domain {socket.names.domain}: "
                "check FLEETFIRE_NATS_DOMAIN, and the leaf node's link."
            ) from None
        raise


def _dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))
