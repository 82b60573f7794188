"""Past releases, each installed from this repository's history into an environment of its own."""

import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from devtools.programs import ROOT

# Every release, with its commit. A line added here puts that release through all of tests/releases.
RELEASES = {
    "0.1.0": "03313d07240dfa20752097564390acc582a9b0a7",
}


@dataclass(frozen=True)
class Version:
    """A Fleetfire that can be run: a release, or this checkout."""

    python: Path
    source: Path


TODAY = Version(Path(sys.executable), ROOT)


def install(commit: str) -> Version:
    """With the dependencies that the commit locked. It is kept in `.tools` for the next run."""
    folder = ROOT / ".tools/releases" / commit[:12]
    release = Version(folder / "venv/bin/python", folder / "source")
    finished = folder / "installed"
    if finished.exists() and release.python.exists():
        return release
    shutil.rmtree(folder, ignore_errors=True)
    _check_out(commit, release.source)
    # Nothing that runs it opens a page, so the wheel's build hook is given nothing to do.
    (release.source / "scripts/build_web.py").write_text("")
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    pip: list[str | Path] = [
        release.python,
        "-I",
        "-m",
        "pip",
        "--disable-pip-version-check",
        "install",
        "--quiet",
    ]
    subprocess.run([*pip, "--require-hashes", "-r", release.source / "requirements/runtime.txt"], check=True)
    subprocess.run([*pip, "--no-deps", release.source], check=True)
    finished.touch()
    return release


def _check_out(commit: str, folder: Path) -> None:
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True)
    assert archive.returncode == 0, (
        f"Commit {commit} cannot be read. A shallow clone needs `git fetch --unshallow`.\n"
        f"{archive.stderr.decode()}"
    )
    folder.mkdir(parents=True)
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
