"""The broker on NATS with JetStream.

| What | Stream | Subjects |
|---|---|---|
| Messages | | `fleetfire.msg.SUBJECT` |
| A stream | `fleetfire-stream-NAME` | `fleetfire.stream.NAME.KEY` |
| A queue | `fleetfire-queue-NAME` | `fleetfire.queue.NAME.KEY` |

A NATS user needs to publish and subscribe to `fleetfire.>` and `_INBOX.>`, and to publish to `$JS.>`.
"""

from fleetfire.server.broker.nats.access import NatsAccess
from fleetfire.server.broker.nats.broker import NatsBroker

__all__ = ["NatsAccess", "NatsBroker"]
