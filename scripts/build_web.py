"""Builds the web app into the gateway's package, unless what is there was built from these very sources.

The Makefile and the wheel's build hook both use it, so it needs nothing but the standard library.
"""

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WEB = ROOT / "web"
STATIC = ROOT / "services/gateway/fleetfire_gateway/static"
# Beside the assets, so that whatever replaces or removes them takes it too.
STAMP = STATIC / ".sources"


def fingerprint() -> str:
    """Of contents and not of times, which a checkout or a copy changes."""
    digest = hashlib.sha256()
    for folder, subfolders, names in os.walk(WEB):
        subfolders[:] = sorted(name for name in subfolders if name != "node_modules")
        for path in (Path(folder, name) for name in sorted(names)):
            digest.update(path.relative_to(WEB).as_posix().encode())
            digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def packages_match_lock() -> bool:
    record = WEB / "node_modules/.package-lock.json"
    if not record.exists():
        return False
    installed = json.loads(record.read_bytes())["packages"]
    locked = json.loads((WEB / "package-lock.json").read_bytes())["packages"]
    return all(
        installed[path]["version"] == package["version"] if path in installed else package.get("optional")
        for path, package in locked.items()
        if path
    )


def npm(*arguments: str) -> None:
    if shutil.which("sh") and subprocess.run(["sh", ROOT / "scripts/toolchain.sh", "node"]).returncode:
        sys.exit(1)
    if subprocess.run([shutil.which("npm") or "npm", *arguments], cwd=WEB).returncode:
        sys.exit(f"`npm {' '.join(arguments)}` failed in {WEB}.")


def install_packages() -> None:
    if not packages_match_lock():
        npm("ci", "--include=dev", "--no-audit", "--no-fund")


def build() -> None:
    sources = fingerprint()
    if STAMP.exists() and STAMP.read_text() == sources:
        return
    install_packages()
    npm("run", "build")
    STAMP.write_text(sources)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--packages", action="store_true", help="only install the npm packages")
    if parser.parse_args().packages:
        install_packages()
    else:
        build()
