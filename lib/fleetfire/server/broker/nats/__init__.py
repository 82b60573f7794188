"""The broker on NATS with JetStream.

| What | Stream | Subjects |
|---|---|---|
| Messages | | `fleetfire.msg.SUBJECT` |
| A stream | `fleetfire-stream-NAME` | `fleetfire.stream.NAME.KEY` |
| A queue | `fleetfire-queue-NAME` | `fleetfire.queue.NAME.KEY` |

`fleetfire` is the default prefix. docs/operations/nats.md says what a server and an account must allow.
"""

from fleetfire.server.broker.nats.access import NatsAccess
from fleetfire.server.broker.nats.broker import NatsBroker

__all__ = ["NatsAccess", "NatsBroker"]
