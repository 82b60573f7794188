"""Real processes on loopback, for tests and benchmarks. Nothing here needs pytest.

Starting and stopping block. In an async test whose sockets must be served meanwhile, use
`await asyncio.to_thread(process.restart)`.
"""

from devtools.cluster import RAISED_LIMITS, Cluster
from devtools.nats import NatsCluster, NatsNode
from devtools.nginx import Nginx
from devtools.ports import free_port
from devtools.process import Process
from devtools.programs import find_program
from devtools.prometheus import Prometheus
from devtools.services import Fleetfire
from devtools.waiting import eventually, wait_until

__all__ = [
    "RAISED_LIMITS",
    "Cluster",
    "Fleetfire",
    "NatsCluster",
    "NatsNode",
    "Nginx",
    "Process",
    "Prometheus",
    "eventually",
    "find_program",
    "free_port",
    "wait_until",
]
