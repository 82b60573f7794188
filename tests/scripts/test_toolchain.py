import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "scripts/toolchain.sh"


def check(tool, path):
    result = subprocess.run(["/bin/sh", SCRIPT, tool], env={"PATH": path}, capture_output=True, text=True)
    return result.returncode, result.stdout + result.stderr


def too_old(program, version):
    """Tells its version, and fails any check of it."""
    program.write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo {version}\n')
    program.chmod(0o755)


def test_missing_node_is_named(tmp_path):
    status, said = check("node", tmp_path)
    assert status == 1
    assert "needs Node 20 or later, and there is no node on PATH" in said


def test_old_python_is_named_with_its_version(tmp_path):
    too_old(tmp_path / "python3", "Python 3.9.2")
    status, said = check("python", tmp_path)
    assert status == 1
    assert "needs Python 3.11 or later, and python3 here is Python 3.9.2" in said


def test_newer_python_is_found_beside_an_old_one(tmp_path):
    too_old(tmp_path / "python3", "Python 3.9.2")
    (tmp_path / "python3.12").symlink_to(sys.executable)
    assert check("python", tmp_path) == (0, "python3.12\n")
