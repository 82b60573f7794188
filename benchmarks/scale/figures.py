"""A measured figure, beside its target if it has one."""

from collections.abc import Iterator
from typing import NamedTuple

from fleetfire_cli.load.report import LoadReport


class Figure(NamedTuple):
    name: str
    value: str
    target: str = ""
    met: bool = True

    def __str__(self) -> str:
        verdict = f"{self.target:<22}{'met' if self.met else 'MISSED'}" if self.target else ""
        return f"  {self.name:<50}{self.value:>14}   {verdict}".rstrip()


def at_most(name: str, value: float | None, limit: float, unit: str = "", *, digits: int = 1) -> Figure:
    """What could not be measured has missed its target."""
    shown = "none" if value is None else f"{value:,.{digits}f} {unit}".strip()
    return Figure(name, shown, f"at most {limit:,g} {unit}".strip(), value is not None and value <= limit)


def all_of(name: str, count: int, wanted: int) -> Figure:
    return Figure(name, f"{count:,}", f"all {wanted:,}", count == wanted)


def within(name: str, ratio: float, share: float) -> Figure:
    return Figure(name, f"{ratio - 1:+.0%}", f"within {share:.0%}", abs(ratio - 1) <= share)


def faults(report: LoadReport, where: str = "") -> Iterator[Figure]:
    """No other figure of a run means much unless these are met."""
    if report.rooms < report.rooms_asked:
        yield all_of(f"Rooms opened{where}", report.rooms, report.rooms_asked)
    yield at_most(f"Errors{where}", sum(report.errors.values()), 0, digits=0)
    for kind, count in report.errors.items():
        yield Figure(f"  {kind}", f"{count:,}")
