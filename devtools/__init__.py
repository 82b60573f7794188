"""Real processes on loopback, for tests and benchmarks. Nothing here needs pytest.

Starting and stopping block. In an async test whose sockets must be served meanwhile, use
`await asyncio.to_thread(process.restart)`.
"""

from devtools.cluster import RAISED_LIMITS as RAISED_LIMITS
from devtools.cluster import Cluster as Cluster
from devtools.nats import NATS_VERSIONS as NATS_VERSIONS
from devtools.nats import NatsCluster as NatsCluster
from devtools.nats import NatsNode as NatsNode
from devtools.nginx import Nginx as Nginx
from devtools.ports import free_port as free_port
from devtools.process import Process as Process
from devtools.programs import find_program as find_program
from devtools.prometheus import Prometheus as Prometheus
from devtools.services import Fleetfire as Fleetfire
from devtools.waiting import eventually as eventually
from devtools.waiting import wait_until as wait_until
