"""Real NATS servers: one node, or a cluster."""

import json
import re
import shutil
import subprocess
from functools import cache

from tests.harness.ports import free_port
from tests.harness.probes import fetch
from tests.harness.process import Process, check_logs, scratch_directory
from tests.harness.programs import MissingProgram, find_program
from tests.harness.waiting import wait_until


@cache
def version_of(program):
    text = subprocess.run([program, "--version"], capture_output=True, text=True, check=True).stdout
    return tuple(int(number) for number in re.findall(r"\d+", text)[:3])


def cluster_program():
    program = find_program("nats-server-cluster", "nats-server")
    if version_of(program) < (2, 10, 27):
        raise MissingProgram("nats-server 2.10.27 or later, which a cluster needs,")
    return program


class NatsNode(Process):
    """`config` is more text for the server's configuration file. A change to it applies at the next start."""

    def __init__(self, name="nats", *, directory=None, jetstream=True, config="", program=None):
        super().__init__(name, [program or find_program("nats-server")], directory=directory)
        self.port, self.monitor_port = free_port(), free_port()
        self.url = f"nats://127.0.0.1:{self.port}"
        self.urls = [self.url]
        self.store = self.directory / f"{name}-store"
        self.config = config
        self._jetstream = jetstream
        self._config_path = self.directory / f"{name}.conf"
        self.command += ["--config", str(self._config_path)]

    def __exit__(self, *exception):
        super().__exit__(*exception)
        self.wipe()

    @property
    def ready(self):
        return fetch(self.monitor_port, "/healthz")[0] == 200

    def start(self, *, wait=True):
        lines = [
            f"server_name: {self.name}",
            f"listen: 127.0.0.1:{self.port}",
            f"http: 127.0.0.1:{self.monitor_port}",
            f"jetstream {{ store_dir: {json.dumps(str(self.store))} }}" if self._jetstream else "",
            self.config,
        ]
        self._config_path.write_text("\n".join(lines) + "\n")
        return super().start(wait=wait)

    def wipe(self):
        """Delete all that it has stored."""
        assert not self.running
        shutil.rmtree(self.store, ignore_errors=True)

    def monitor(self, path):
        """A monitoring page, such as `/jsz` or `/varz`; empty if the server does not answer."""
        status, body = fetch(self.monitor_port, path)
        return json.loads(body) if status == 200 else {}

    def streams(self):
        """This node's view of its streams, by name."""
        accounts = self.monitor("/jsz?streams=1&config=1&consumers=1").get("account_details", [])
        return {stream["name"]: stream for account in accounts for stream in account.get("stream_detail", [])}


class NatsCluster:
    def __init__(self, size=3, *, directory=None, program=None):
        directory, program = directory or scratch_directory(), program or cluster_program()
        ports = [free_port() for _ in range(size)]
        routes = json.dumps([f"nats://127.0.0.1:{port}" for port in ports])
        self.nodes = [
            NatsNode(
                f"nats-{index}",
                directory=directory,
                program=program,
                config=f"cluster {{ name: fleetfire, listen: 127.0.0.1:{port}, routes: {routes} }}",
            )
            for index, port in enumerate(ports)
        ]
        self.urls = [node.url for node in self.nodes]

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.kill()
            raise

    def __exit__(self, *_):
        self.kill()
        for node in self.nodes:
            node.wipe()
        check_logs(self.nodes)

    def start(self, *, wait=True):
        """Start the nodes that are not running."""
        for node in self.nodes:
            if not node.running:
                node.start(wait=False)
        if wait:
            self.wait_ready()
        return self

    def wait_ready(self):
        for node in self.nodes:
            node.wait_ready()
        wait_until(self._has_formed, what="the NATS cluster to form")

    def kill(self):
        for node in self.nodes:
            node.kill()

    def leader(self, stream):
        """The node that leads a stream, such as `fleetfire-stream-NAME`. Waits for there to be one."""

        def find():
            for node in self.nodes:
                if node.streams().get(stream, {}).get("cluster", {}).get("leader") == node.name:
                    return node
            return None

        return wait_until(find, what=f"a leader of {stream}")

    def _has_formed(self):
        """Until the leader has heard from every node, it cannot place a stream on all of them."""
        for node in self.nodes:
            meta = node.monitor("/jsz").get("meta_cluster", {})
            if meta.get("leader") == node.name:
                followers = [peer for peer in meta.get("replicas") or [] if peer["current"]]
                return len(followers) == len(self.nodes) - 1
        return False
