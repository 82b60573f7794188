"""Each alert against made-up series in promtool: it fires on the fault, and not on what looks like it."""

import json
import subprocess
from typing import NamedTuple

import pytest

from devtools import find_program
from devtools.prometheus import ALERTS
from tests.monitoring.shipped import RULES

MINUTES = 30


class Cases(NamedTuple):
    """A case gives each series one value a minute. A quiet one must never fire in that half hour."""

    firing: dict
    quiet: dict


def steady(value):
    return [value] * (MINUTES + 1)


def rising(per_minute):
    return [per_minute * minute for minute in range(MINUTES + 1)]


def jump(by):
    return [0] * 20 + [by] * (MINUTES - 19)


def blip(usual, unusual):
    return [usual] * 20 + [unusual] + [usual] * (MINUTES - 20)


def histogram(name, *, quick, slow):
    every = [a + b for a, b in zip(quick, slow, strict=True)]
    buckets = {"0.01": quick, "1.0": quick, "5.0": every, "+Inf": every}
    return {f'{name}_bucket{{instance="a", le="{edge}"}}': values for edge, values in buckets.items()}


def gateways(*readiness, namespace="play"):
    series = {f'fleetfire_build_info{{namespace="{namespace}"}}': steady(1)}
    for number, values in enumerate(readiness):
        series[f'fleetfire_ready{{namespace="{namespace}", component="gateway", pod="{number}"}}'] = values
    return series


def responses(**by_status):
    return {f'fleetfire_http_responses_total{{code="{name[1:]}"}}': each for name, each in by_status.items()}


def refusals(limit, values):
    return {f'fleetfire_refusals_total{{limit="{limit}"}}': values}


def wait(player, values):
    return {f'fleetfire_longest_wait_seconds{{action="FIRE", player="{player}"}}': values}


def resumes(per_minute, *, sockets):
    return {"fleetfire_resumes_total": rising(per_minute), "fleetfire_sockets": steady(sockets)}


def replicas(name, *held, limit, labels=""):
    series = {}
    for number, amount in enumerate(held):
        series[f'{name}{{instance="{number}", {labels}}}'] = steady(amount)
        series[f'{name}_limit{{instance="{number}"}}'] = steady(limit)
    return series


def store(*, live, reserve=10, free, closed):
    series = {
        'fleetfire_store_used_bytes{rooms="live"}': live,
        "fleetfire_store_reserve_bytes": reserve,
        "fleetfire_store_free_bytes": free,
        'fleetfire_store_used_bytes{rooms="closed"}': closed,
    }
    return {name: each if isinstance(each, list) else steady(each) for name, each in series.items()}


def falling(start, per_minute):
    return [start - gone for gone in rising(per_minute)]


COMMANDS, LAG = "fleetfire_command_duration_seconds", "fleetfire_event_loop_lag_seconds"

CASES = {
    "FleetfireDown": Cases(
        firing={
            "no gateway is ready": gateways(steady(0), steady(0)),
            "the gateways are gone": gateways(),
            "everything is gone": {"up": steady(0)},
            "only another deployment is up": gateways(steady(0)) | gateways(steady(1), namespace="staging"),
        },
        quiet={"one of two is ready": gateways(steady(0), steady(1)), "a restart": gateways(blip(1, 0))},
    ),
    "FleetfireStoreRefusesWrites": Cases(
        firing={"it is full": {"fleetfire_store_writable": steady(0)}},
        quiet={"an election": {"fleetfire_store_writable": blip(1, 0)}},
    ),
    "FleetfireRequestsFailing": Cases(
        firing={"a tenth, amid a scan": responses(s200=rising(90), s503=rising(10), s404=rising(9000))},
        quiet={
            "one bad minute": responses(s200=rising(90), s503=jump(500)),
            "a hundredth, in a tournament": responses(s204=rising(99), s503=rising(1)),
            "idle": responses(s503=steady(0)),
        },
    ),
    "FleetfireMovesSlow": Cases(
        firing={"a tenth are slow": histogram(COMMANDS, quick=rising(90), slow=rising(10))},
        quiet={
            "a hundredth are slow": histogram(COMMANDS, quick=rising(99), slow=rising(1)),
            "one election": histogram(COMMANDS, quick=rising(90), slow=jump(500)),
            "idle": histogram(COMMANDS, quick=steady(0), slow=steady(0)),
        },
    ),
    "FleetfireAiStalled": Cases(
        firing={"the AI is awaited": wait("ai", steady(45))},
        quiet={"a person is awaited": wait("person", rising(60)), "one takeover": wait("ai", blip(1, 25))},
    ),
    "FleetfirePlayersTurnedAway": Cases(
        firing={
            "the room cap": refusals("rooms", rising(2)),
            "a full store": refusals("store", rising(2)),
            "full gateways": refusals("sockets", rising(2)),
        },
        quiet={
            "one burst": refusals("rooms", jump(50)),
            "one client's flood": refusals("messages", rising(900)),
        },
    ),
    "FleetfireConnectionsDropping": Cases(
        firing={"a proxy cuts each socket every minute": resumes(100, sockets=100)},
        quiet={"a few phones": resumes(10, sockets=100), "one of two players": resumes(10, sockets=2)},
    ),
    "FleetfireAddressesLimited": Cases(
        firing={"all share the proxy's address": refusals("creates", rising(30))},
        quiet={"one burst": refusals("connects", jump(5000))},
    ),
    "FleetfireInternalErrors": Cases(
        firing={
            "in rooms": {'fleetfire_request_failures_total{cause="error"}': jump(1)},
            "in the AI": {'fleetfire_ai_seats_ended_total{reason="error"}': jump(1)},
        },
        quiet={
            "NATS was away": {'fleetfire_request_failures_total{cause="broker"}': jump(100)},
            "an old one": {'fleetfire_request_failures_total{cause="error"}': steady(1)},
        },
    ),
    "FleetfireRoomsDamaged": Cases(
        firing={"one is": {"fleetfire_rooms_damaged": steady(1)}},
        quiet={"it was closed at once": {"fleetfire_rooms_damaged": blip(0, 1)}},
    ),
    "FleetfireClockWrong": Cases(
        firing={"five minutes off": {"fleetfire_clock_skew_seconds": steady(300)}},
        quiet={"it was set at once": {"fleetfire_clock_skew_seconds": blip(0, 300)}},
    ),
    "FleetfireStoreNearlyFull": Cases(
        firing={
            "many live rooms": store(live=10, reserve=90, free=100, closed=0),
            "a few large ones": store(live=850, free=150, closed=0),
        },
        quiet={"old replays fill it": store(live=10, reserve=90, free=90, closed=900)},
    ),
    "FleetfireStoreFillingUp": Cases(
        firing={"another user takes the disk": store(live=10, free=["Inf", *falling(1000, 10)], closed=0)},
        quiet={
            "replays pile up": store(live=10, free=falling(1000, 10), closed=rising(10)),
            "it would take days": store(live=rising(10), free=falling(100_000, 10), closed=0),
        },
    ),
    "FleetfireStoreCopyLagging": Cases(
        firing={"a node is gone": {"fleetfire_store_copies_lagging": steady(1)}},
        quiet={"a node restarts": {"fleetfire_store_copies_lagging": blip(0, 1)}},
    ),
    "FleetfireStoreHasNoQuorum": Cases(
        firing={"two nodes of three are gone": {"fleetfire_store_answers": steady(0)}},
        quiet={
            "an election": {"fleetfire_store_answers": blip(1, 0)},
            "one replica is cut off": {
                'fleetfire_store_answers{instance="a"}': steady(0),
                'fleetfire_store_answers{instance="b"}': steady(1),
            },
        },
    ),
    "FleetfireStoreWritesFailing": Cases(
        firing={"a disk that comes and goes": {"fleetfire_store_write_failures_total": rising(3)}},
        quiet={"an election": {"fleetfire_store_write_failures_total": jump(200)}},
    ),
    "FleetfireRoomsNearlyFull": Cases(
        firing={"replicas share one cap": replicas("fleetfire_rooms", 225, 225, limit=500)},
        quiet={"room to spare": replicas("fleetfire_rooms", 200, 200, limit=500)},
    ),
    "FleetfireGatewayNearlyFull": Cases(
        firing={"one of two": replicas("fleetfire_sockets", 90, 5, limit=100, labels='protocol="v2"')},
        quiet={
            "each has its own cap": replicas("fleetfire_sockets", 80, 80, limit=100, labels='protocol="v2"')
        },
    ),
    "FleetfireAiNearlyFull": Cases(
        firing={"both are": replicas("fleetfire_ai_seats", 90, 90, limit=100)},
        quiet={"the other has seats": replicas("fleetfire_ai_seats", 100, 10, limit=100)},
    ),
    "FleetfireProcessOverloaded": Cases(
        firing={"often late": histogram(LAG, quick=rising(100), slow=rising(30))},
        quiet={"seldom late": histogram(LAG, quick=rising(590), slow=rising(1))},
    ),
    "FleetfireReplicaUnready": Cases(
        firing={
            "unready": {'fleetfire_ready{component="ai", instance="a"}': steady(0)},
            "silent": {'up{job="fleetfire-rooms", instance="a"}': steady(0)},
        },
        quiet={
            "a restart": {'up{job="fleetfire-rooms", instance="a"}': blip(1, 0)},
            "someone else's": {'up{job="node", instance="a"}': steady(0)},
        },
    ),
}


def promtool_case(alert, name, series, *, fires):
    firing = f'ALERTS{{alertname="{alert}", alertstate="firing"}}'
    query = f"count({firing})" if fires else f"count_over_time({firing}[{MINUTES}m])"
    expected = [{"labels": "{}", "value": 1}] if fires else []
    return {
        "name": name,
        "interval": "1m",
        "input_series": [{"series": key, "values": " ".join(map(str, each))} for key, each in series.items()],
        "promql_expr_test": [{"expr": query, "eval_time": f"{MINUTES}m", "exp_samples": expected}],
    }


@pytest.mark.parametrize("alert", RULES)
def test_alert_fires_on_its_fault_and_is_otherwise_quiet(alert, tmp_path):
    cases = CASES[alert]
    assert cases.firing and cases.quiet
    tests = [promtool_case(alert, *case, fires=True) for case in cases.firing.items()]
    tests += [promtool_case(alert, *case, fires=False) for case in cases.quiet.items()]
    path = tmp_path / "cases.yml"
    path.write_text(json.dumps({"rule_files": [str(ALERTS)], "evaluation_interval": "1m", "tests": tests}))
    ran = subprocess.run([find_program("promtool"), "test", "rules", path], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
