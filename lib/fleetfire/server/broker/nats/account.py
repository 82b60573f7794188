"""What a NATS account holds, and what it may."""

from dataclasses import dataclass

from fleetfire.server.broker.nats.api import call
from fleetfire.server.broker.nats.socket import NatsSocket


@dataclass(frozen=True)
class Account:
    """As it bears on streams with one number of replicas. `limit` and `free` count one copy of each entry."""

    # Every copy of every stream.
    stored: int
    limit: int | None
    free: int | None
    limit_per_stream: int | None
    must_reserve: bool


async def read_account(socket: NatsSocket, replicas: int) -> Account:
    info = await call(socket, "INFO")
    tier = (info.get("tiers") or {}).get(f"R{replicas}")
    part = tier or info
    limits = part["limits"]
    limit = None
    if limits["max_storage"] > 0:
        # A tier's limit is for one copy, and a plain account's for them all.
        limit = limits["max_storage"] // (1 if tier else replicas)
    per_stream = limits.get("storage_max_stream_bytes", 0)
    return Account(
        stored=info["storage"],
        limit=limit,
        free=None if limit is None else limit - part["storage"] // replicas,
        limit_per_stream=per_stream if per_stream > 0 else None,
        must_reserve=limits.get("max_bytes_required", False),
    )
