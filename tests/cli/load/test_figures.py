import msgspec
import pytest

from fleetfire_cli.load.advice import advise
from fleetfire_cli.load.display import table
from fleetfire_cli.load.plan import Plan
from fleetfire_cli.load.report import LoadReport
from fleetfire_cli.load.schedule import Schedule
from fleetfire_cli.load.tally import Percentiles, Tally, Times


def report_with(**fields):
    empty = LoadReport.of(
        Plan(servers=(), rooms=0), Tally(begins=0, ends=1), [], shots=0, games=0, cpu_seconds=0
    )
    return msgspec.structs.replace(empty, **fields)


def flat(milliseconds):
    return Percentiles(100, *[milliseconds] * 5)


def test_percentiles_are_good_to_one_percent():
    times = Times()
    for milliseconds in range(1, 1001):
        times.add(milliseconds / 1000)
    found = msgspec.structs.astuple(times.percentiles())
    assert found == pytest.approx((1000, 500, 900, 990, 999, 1000), rel=0.011)


def test_a_late_room_keeps_its_times_but_the_ais_room_does_not():
    people, ai = Schedule(2, 0.5, against_ai=False), Schedule(2, 0.5, against_ai=True)
    assert [people.take(now) for now in (0, 10, 10)] == [1, 3, 5]
    assert list(people.untaken(before=10)) == [7, 9]
    assert [ai.take(now) for now in (0, 10, 11)] == [2, 10, 14]


def test_what_the_ramp_left_undone_is_forgiven():
    schedule = Schedule(2, 0.5, against_ai=False)
    schedule.take(0)
    schedule.begin(10)
    assert schedule.take(10) == 11


@pytest.mark.parametrize(
    ("cpu", "lag", "warning"), [(0.95, 1, "was the bottleneck"), (0.3, 40, "ran late"), (0.3, 15, None)]
)
def test_the_generator_owns_up_to_its_part(cpu, lag, warning):
    advice = advise(report_with(generator_cpu=cpu, generator_lag_ms=flat(lag), latency_ms=flat(50)))
    assert [warning in text for text in advice] == ([True] if warning else [])


def test_the_table_has_errors_times_and_advice():
    text = table(report_with(errors={"room-cap": 1200}, latency_ms=flat(3.21), advice=["Raise it."]))
    assert "1,200 room-cap" in text
    assert "Shot due to result 3.2 3.2 3.2 3.2 3.2 Raise it." in " ".join(text.split())
