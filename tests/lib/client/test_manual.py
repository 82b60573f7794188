"""docs/reference/python.md stays true."""

import asyncio
import dataclasses
import re
import sys
from pathlib import Path

import fleetfire

MANUAL = (Path(__file__).parents[3] / "docs/reference/python.md").read_text()


def test_the_manual_lists_exactly_the_public_names():
    section = MANUAL.split("## What is public")[1].split("\n## ")[0]
    listed = re.findall(r"`(\w+)`", "".join(line for line in section.splitlines() if line.startswith("|")))
    assert sorted(listed) == fleetfire.__all__
    assert [name for name in listed if not isinstance(getattr(fleetfire, name), type)] == ["random_fleet"]


def test_the_manual_gives_every_timing_with_its_default():
    stated = {name: float(value) for name, value in re.findall(r"\| `(\w+_seconds)` \| ([\d.]+) \|", MANUAL)}
    assert stated == dataclasses.asdict(fleetfire.Timing())


async def test_the_example_plays_a_game(url, tmp_path):
    script = tmp_path / "bot.py"
    script.write_text(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1])
    pipe = asyncio.subprocess.PIPE
    bot = await asyncio.create_subprocess_exec(
        sys.executable, "-W", "error", script, url, stdout=pipe, stderr=pipe
    )
    output, errors = await bot.communicate()
    assert errors.decode() == ""
    assert re.fullmatch(r"(Won|Lost) in \d+ shots\n", output.decode())
