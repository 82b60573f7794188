"""The in-process broker. What it holds ends with the process."""

from fleetfire.server.broker.memory.broker import MemoryBroker

__all__ = ["MemoryBroker"]
