"""A one-node Kubernetes that needs no container engine and no privilege.

It runs as a user of its own, in its own user, network, mount and pid namespaces, with no route out and with
cgroups off. So it cannot show resource limits, autoscaling on metrics or NetworkPolicies.
"""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from devtools import find_program, wait_until
from devtools.nats import SHIPPED_VERSION, nats_program
from devtools.programs import ROOT
from tests.deploy.buildah import Buildah
from tests.deploy.files import compose_services

USER = "fleetfire-pods"
# Outside the checkout, which that user may not be able to reach.
WORK = Path("/var/tmp") / USER
RELEASE = "03313d07240dfa20752097564390acc582a9b0a7"
OLD_IMAGE, NEW_IMAGE = "registry.example.org/fleetfire:0.1.0", "registry.example.org/fleetfire:new"

# Unpacked and not installed, so that no service starts on the machine.
_DEBIAN = (
    *("containerd", "runc", "containernetworking-plugins", "catatonit", "busybox-static", "iptables"),
    *("libip4tc2", "libip6tc2", "libxtables12", "libnftnl11", "libnfnetlink0", "libnetfilter-conntrack3"),
)
_CONDA = {
    "kubernetes": ["kubernetes-server=1.34", "kubernetes-node=1.34", "kubernetes-client=1.34", "etcd"],
    "network": ["coredns", "traefik"],
}


def _run(*command, **options):
    return subprocess.run(command, check=True, **options)


def prepare():
    """Each step is skipped if its result is there, except for the image of this checkout."""
    WORK.mkdir(exist_ok=True)
    if WORK.is_symlink() or WORK.stat().st_uid != 0:
        raise SystemExit(f"{WORK} belongs to someone else. Remove it.")
    if USER not in {entry.pw_name for entry in pwd.getpwall()}:
        _run("useradd", "--no-create-home", "--shell=/usr/sbin/nologin", USER)
    if not (WORK / "debian").exists():
        with tempfile.TemporaryDirectory() as folder:
            _run("apt-get", "download", "--quiet", *_DEBIAN, cwd=folder)
            for package in Path(folder).glob("*.deb"):
                _run("dpkg", "--extract", package, WORK / "debian")
    for name, packages in _CONDA.items():
        if not (WORK / name).exists():
            channel = ("--override-channels", "--channel=conda-forge")
            _run("micromamba", "create", "-qy", "--always-copy", *channel, "-p", WORK / name, *packages)
    if not (WORK / "released").exists():
        (WORK / "released").mkdir()
        _run(
            "tar",
            "-xC",
            WORK / "released",
            input=_run("git", "archive", RELEASE, cwd=ROOT, capture_output=True).stdout,
        )
    _build_images()


def _build_images():
    (WORK / "images").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        buildah = Buildah(Path(folder))

        def debian_with(name, files, *options):
            container = buildah("from", buildah.stand_in("python3-venv"))
            for source, place in files:
                buildah("copy", "--quiet", container, os.path.realpath(source), place)
            buildah("config", "--env", "PATH=/usr/local/bin:/usr/bin:/bin", *options, container)
            buildah("commit", "--quiet", "--rm", container, name)

        def nats(version):
            # The real image has BusyBox's wget too, which its readiness probe runs.
            files = [(nats_program(version), "/usr/local/bin/nats-server"), (busybox, "/usr/local/bin/wget")]
            return lambda name: debian_with(name, files)

        busybox, pause = WORK / "debian/bin/busybox", WORK / "debian/usr/bin/catatonit"
        builds = {
            "localhost/pause:1": lambda name: debian_with(
                name, [(pause, "/pause")], "--user=65535:65535", '--entrypoint=["/pause", "-P"]'
            ),
            "docker.io/library/nats:2.10.27-alpine": nats("2.10"),
            f"docker.io/library/{compose_services()['nats']['image']}": nats(SHIPPED_VERSION),
            OLD_IMAGE: lambda name: buildah.build(name, real_bases=False, source=WORK / "released"),
            NEW_IMAGE: lambda name: buildah.build(name, real_bases=False),
        }
        for name, build in builds.items():
            archive = WORK / "images" / f"{name.rpartition('/')[2].replace(':', '-')}.tar"
            if not archive.exists() or (name == NEW_IMAGE and not os.environ.get("SAME_IMAGE")):
                build(name)
                archive.unlink(missing_ok=True)
                buildah("push", "--quiet", name, f"docker-archive:{archive}:{name}")
                archive.chmod(0o644)


@contextmanager
def running_node():
    """Yields the id of its first process, whose end is the end of every pod, mount and interface."""
    state, log = WORK / "node", WORK / "node.log"
    shutil.rmtree(state, ignore_errors=True)
    state.mkdir(mode=0o700)
    shutil.chown(state, USER, USER)
    shutil.copy(Path(__file__).with_name("node.sh"), WORK)
    as_user = ["setpriv", f"--reuid={USER}", f"--regid={USER}", "--init-groups"]
    spaces = [
        "--user",
        "--map-root-user",
        "--map-auto",
        "--net",
        "--mount",
        "--pid",
        "--uts",
        "--ipc",
        "--mount-proc",
    ]
    command = [*as_user, "unshare", *spaces, "--fork", "--kill-child", WORK / "debian/usr/bin/catatonit"]
    variables = {"WORK": str(WORK), "HOME": str(state), "PATH": "/usr/bin:/bin:/usr/sbin"}
    with log.open("w") as output:
        node = subprocess.Popen(
            [*command, "--", "sh", WORK / "node.sh"], env=variables, cwd=state, stdout=output, stderr=output
        )
    try:
        wait_until(lambda: node.poll() is not None or "The node is up" in log.read_text(), timeout=300)
        assert node.poll() is None, log.read_text()
        yield int(_run(find_program("pgrep"), f"--parent={node.pid}", capture_output=True).stdout)
    finally:
        node.send_signal(signal.SIGKILL)
        node.wait()
