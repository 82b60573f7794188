"""`make check-pods`: starts a Kubernetes node, runs the tests inside its network, and ends it."""

import os
import subprocess
import sys

from tests.deploy.pods.node import WORK, prepare, running_node

if os.geteuid() != 0:
    sys.exit("This needs root, to build images and to make the unprivileged user that runs the node.")
prepare()
with running_node() as pid:
    tests = [sys.executable, "-m", "pytest", "-sv", "-m", "pods", "tests/deploy/pods", *sys.argv[1:]]
    variables = os.environ | {"KUBECONFIG": str(WORK / "node/kubeconfig")}
    sys.exit(subprocess.run(["nsenter", f"--target={pid}", "--net", *tests], env=variables).returncode)
