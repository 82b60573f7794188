"""The in-process broker. What it holds ends with the process."""

from fleetfire.broker.memory.broker import MemoryBroker

__all__ = ["MemoryBroker"]
