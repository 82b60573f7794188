"""Real processes on loopback, for tests and benchmarks. Nothing here needs pytest.

Starting and stopping block. In an async test whose sockets must be served meanwhile, use
`await asyncio.to_thread(process.restart)`.
"""

from tests.harness.cluster import RAISED_LIMITS, Cluster
from tests.harness.nats import NatsCluster, NatsNode
from tests.harness.nginx import Nginx
from tests.harness.ports import free_port
from tests.harness.process import Process
from tests.harness.programs import find_program
from tests.harness.prometheus import Prometheus
from tests.harness.services import Fleetfire
from tests.harness.waiting import eventually, wait_until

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
