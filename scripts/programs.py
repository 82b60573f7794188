"""Installs the programs that the tests run, on Debian and Ubuntu. Elsewhere it names the missing ones."""

import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

TOOLS = Path(__file__).resolve().parent.parent / ".tools" / "bin"
# Debian puts servers in /usr/sbin, which is not on an ordinary user's PATH.
SEARCH_PATH = os.pathsep.join([str(TOOLS), os.environ.get("PATH", os.defpath), "/usr/sbin"])


class Release(NamedTuple):
    system: str
    suite: str
    component: str = "main"


class Nats(NamedTuple):
    """A series of nats-server that the tests run, as `nats-server-SERIES`."""

    series: str
    lowest: tuple[int, ...]
    below: tuple[int, ...]
    # The releases whose package is of this series.
    releases: tuple[Release, ...]

    @property
    def name(self) -> str:
        return f"nats-server-{self.series}"

    def fits(self, program: str | None) -> bool:
        if program is None:
            return False
        said = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
        return self.lowest <= tuple(map(int, re.findall(r"\d+", said)[:3])) < self.below


UBUNTU_WITH_NATS = Release("ubuntu", "resolute", "universe")
# What Compose and the manifests run. Debian's testing suite moves on, so a later one will do.
SHIPPED_NATS = Nats("2.15", (2, 15), (3,), (Release("debian", "forky"),))
OLDER_NATS = (
    Nats("2.10", (2, 10, 27), (2, 11), (Release("debian", "trixie"), UBUNTU_WITH_NATS)),
    Nats("2.9", (2, 9, 10), (2, 10), (Release("debian", "bookworm"),)),
)


class Missing(Exception):
    """What the user has to install by hand."""


@dataclass(frozen=True)
class Program:
    # The tests call it by the first name. One found under another is linked to that in .tools/bin.
    names: tuple[str, ...]
    package: str
    advice: str
    # For a program that Ubuntu's apt cannot supply.
    on_ubuntu: Callable[[], None] | None = None

    def locate(self) -> str | None:
        found = (shutil.which(name, path=SEARCH_PATH) for name in self.names)
        return next((path for path in found if path and not is_snap(path)), None)


def is_snap(path: str) -> bool:
    """A snap cannot see the temporary folders through which Playwright drives a browser."""
    with Path(path).open("rb") as program:
        start = program.read(4096)
    return path.startswith("/snap/") or (start.startswith(b"#!") and b"/snap/" in start)


def install_playwrights_chromium() -> None:
    from playwright.sync_api import sync_playwright

    run(sys.executable, "-m", "playwright", "install", "--with-deps", "--no-shell", "chromium")
    with sync_playwright() as playwright:
        link("chromium", playwright.chromium.executable_path)


# For the tests of the guide to one small computer, and of a full disk.
_LINUX_PROGRAMS = (
    Program(names=("caddy",), package="caddy", advice="Caddy"),
    Program(names=("systemd-analyze",), package="systemd", advice="systemd-analyze"),
    Program(names=("sqlite3",), package="sqlite3", advice="the sqlite3 shell"),
    Program(names=("unshare",), package="util-linux", advice="unshare"),
)

PROGRAMS = (
    Program(
        names=("nats-server",),
        package="nats-server",
        advice="nats-server 2.15 or later (with Homebrew: brew install nats-server)",
        # Ubuntu 22.04 has no such package, and 24.04's is too old for a cluster.
        on_ubuntu=lambda: unpack_nats(UBUNTU_WITH_NATS, "nats-server"),
    ),
    Program(
        names=(
            "chromium",
            "chromium-browser",
            "google-chrome",
            "/Applications/Chromium.app/Contents/MacOS/Chromium",
            "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        ),
        package="chromium",
        advice="Chromium or Google Chrome",
        # Ubuntu's own package is a snap.
        on_ubuntu=install_playwrights_chromium,
    ),
    Program(names=("nginx",), package="nginx-light", advice="nginx"),
    Program(names=("prometheus",), package="prometheus", advice="Prometheus"),
    Program(names=("promtool",), package="prometheus", advice="promtool"),
    Program(names=("git",), package="git", advice="git"),
    Program(names=("openssl",), package="openssl", advice="OpenSSL"),
    *(_LINUX_PROGRAMS if sys.platform == "linux" else ()),
)

# Only for `make bench`, which names them. Debian keeps them off PATH, in a folder for each major version.
_POSTGRES = tuple(
    Program(
        names=(name, *(f"/usr/lib/postgresql/{major}/bin/{name}" for major in range(25, 13, -1))),
        package="postgresql",
        advice=f"PostgreSQL's {name}",
    )
    for name in ("postgres", "initdb")
)


def distribution() -> str | None:
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        return None
    family = [release["ID"], *release.get("ID_LIKE", "").split()]
    return next((name for name in ("ubuntu", "debian") if name in family), None)


def run(*command: str, cwd: Path | None = None) -> None:
    print("+", *command, flush=True)
    subprocess.run(command, check=True, cwd=cwd)


def output(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def link(name: str, target: str) -> None:
    """A script and not a symbolic link, because a browser finds its files from the path that started it."""
    path = vacate(name)
    path.write_text(f'#!/bin/sh\nexec "{target}" "$@"\n')
    path.chmod(0o755)


def vacate(name: str) -> Path:
    TOOLS.mkdir(parents=True, exist_ok=True)
    (TOOLS / name).unlink(missing_ok=True)
    return TOOLS / name


def apt_install(packages: list[str]) -> None:
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if sudo and not shutil.which("sudo"):
        raise Missing(f"As root, run: apt-get install {' '.join(packages)}")
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-q"]
    # An unreachable third-party source fails the update, yet the install may have all that it needs.
    subprocess.run([*apt, "update"], check=False)
    run(*apt, "install", "-y", "--no-install-recommends", *packages)


def own_mirror(system: str) -> str:
    """The mirror from which apt already takes this system's packages."""
    codename = platform.freedesktop_os_release().get(f"{system.upper()}_CODENAME")
    codename = codename or platform.freedesktop_os_release().get("VERSION_CODENAME", "")
    # Without release information, apt answers from its configuration even before its first update.
    listing = (
        "apt-get",
        "indextargets",
        "--no-release-info",
        "--format",
        "$(REPO_URI) $(RELEASE) $(COMPONENT)",
    )
    for line in output(*listing).splitlines():
        mirror, *where = line.split()
        if where == [codename, "main"] and system in mirror.lower():
            return mirror
    raise Missing(f"Found no {system} mirror in apt's sources. Install {PROGRAMS[0].advice}.")


def unpack_nats(release: Release, name: str) -> None:
    """Take the one binary from another release, with a private apt state: the system is left as it was."""
    keyring = f"/usr/share/keyrings/{release.system}-archive-keyring.gpg"
    with tempfile.TemporaryDirectory() as scratch:
        state = Path(scratch)
        for folder in ("lists/partial", "cache", "none"):
            (state / folder).mkdir(parents=True)
        source = f"deb [signed-by={keyring}] {own_mirror(release.system)} {release.suite} {release.component}"
        (state / "sources.list").write_text(source + "\n")
        (state / "apt.conf").write_text(
            f'Dir::Etc::sourcelist "{state}/sources.list"; Dir::Etc::sourceparts "{state}/none";\n'
            f'Dir::State::lists "{state}/lists"; Dir::Cache "{state}/cache"; Acquire::Languages "none";\n'
            "#clear APT::Update::Post-Invoke;\n#clear APT::Update::Post-Invoke-Success;\n"
        )
        # Run as root, apt downloads as a user of its own, who has to reach the folder.
        state.chmod(0o755)
        apt = ("apt-get", "-qq", "-c", str(state / "apt.conf"))
        run(*apt, "update")
        run(*apt, "download", f"nats-server/{release.suite}", cwd=state / "lists/partial")
        run("dpkg-deb", "-x", str(next(state.glob("lists/partial/*.deb"))), str(state / "unpacked"))
        shutil.copy(next(state.glob("unpacked/usr/*bin/nats-server")), vacate(name))


def provide(nats: Nats) -> bool:
    """Whether this series is there, after a try at installing it."""
    if not nats.fits(shutil.which(nats.name, path=SEARCH_PATH)):
        usual = PROGRAMS[0].locate()
        release = next((release for release in nats.releases if release.system == distribution()), None)
        if usual and nats.fits(usual):
            link(nats.name, usual)
        elif release:
            unpack_nats(release, nats.name)
    return nats.fits(shutil.which(nats.name, path=SEARCH_PATH))


def ensure_nats_series() -> None:
    if not provide(SHIPPED_NATS):
        raise Missing(f"The cluster tests need {PROGRAMS[0].advice}, on PATH as that or {SHIPPED_NATS.name}.")
    for nats in OLDER_NATS:
        if not provide(nats):
            print(f"The tests of NATS {nats.series} will fail until you put it on PATH as {nats.name}.")


def ensure(programs: tuple[Program, ...]) -> None:
    missing = [program for program in programs if not program.locate()]
    system = distribution()
    if missing and system is None:
        raise Missing(f"The tests need {'; '.join(program.advice for program in missing)}.")
    packages = []
    for program in missing:
        if system == "ubuntu" and program.on_ubuntu:
            program.on_ubuntu()
        else:
            packages.append(program.package)
    if packages:
        apt_install(packages)
    for program in programs:
        path = program.locate()
        if path is None:
            raise Missing(f"The tests need {program.advice}.")
        if shutil.which(program.names[0], path=SEARCH_PATH) != path:
            link(program.names[0], path)


def main() -> None:
    """With names as arguments, only those programs."""
    names = sys.argv[1:]
    programs = tuple(each for each in PROGRAMS + _POSTGRES if each.names[0] in names) if names else PROGRAMS
    try:
        ensure(programs)
        if not names:
            ensure_nats_series()
    except Missing as error:
        sys.exit(f"{error} Then try again.")
    except subprocess.CalledProcessError:
        wanted = "; ".join(program.advice for program in programs)
        sys.exit(f"That step failed. Put these on PATH yourself, then try again: {wanted}.")


if __name__ == "__main__":
    main()
