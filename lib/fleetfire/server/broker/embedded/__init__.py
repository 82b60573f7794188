"""The broker of a single process. Its streams and queues are in SQLite, in a folder or in memory."""

from fleetfire.server.broker.embedded.broker import EmbeddedBroker
from fleetfire.server.broker.embedded.folder import UnusableFolder

__all__ = ["EmbeddedBroker", "UnusableFolder"]
