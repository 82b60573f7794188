import json
import subprocess
from pathlib import Path

PROGRAMS = Path(__file__).parent / "programs"


def run(version, program, *arguments):
    """Run a file of `programs/` with a release or this checkout, and return the JSON that it prints."""
    command = [version.python, "-I", PROGRAMS / program, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=150)
    assert done.returncode == 0, f"{program} failed with {version.python}:\n{done.stderr}"
    return json.loads(done.stdout.splitlines()[-1])
