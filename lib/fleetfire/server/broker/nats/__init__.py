"""The broker on NATS with JetStream. docs/operations/nats.md has its names, and what it needs of a server."""

from fleetfire.server.broker.nats.access import NatsAccess
from fleetfire.server.broker.nats.broker import NatsBroker

__all__ = ["NatsAccess", "NatsBroker"]
