"""Messages, streams and queues between services: `embedded` in one process, and `nats` across many."""

from fleetfire.server.broker.interface import (
    MAX_PAYLOAD,
    Broker,
    BrokerError,
    Conflict,
    Entry,
    Full,
    Job,
    Misconfigured,
    NoSpace,
    Queue,
    QueueSpec,
    Stream,
    StreamSpec,
    Subscription,
    Unavailable,
    Usage,
)

__all__ = [
    "MAX_PAYLOAD",
    "Broker",
    "BrokerError",
    "Conflict",
    "Entry",
    "Full",
    "Job",
    "Misconfigured",
    "NoSpace",
    "Queue",
    "QueueSpec",
    "Stream",
    "StreamSpec",
    "Subscription",
    "Unavailable",
    "Usage",
]
