"""Gateways behind a model of a load balancer."""

import itertools
from random import Random
from statistics import fmean

import pytest

from fleetfire.server.rpc.messages import Beat
from fleetfire_gateway.balance import ROUND_SECONDS, Balance


def run(counts, choose, minutes):
    """Returns how many were sent in each round. `choose` picks the gateway for one that another has sent."""
    balances = [Balance(str(number)) for number in range(len(counts))]
    sent = []
    for now in range(1, minutes * 60, int(ROUND_SECONDS)):
        for balance, (number, count) in itertools.product(balances, enumerate(counts)):
            balance.hear(Beat(str(number), sockets=count), now)
        leaving = [balance.too_many(count, now) for balance, count in zip(balances, counts, strict=True)]
        for number, count in enumerate(leaving):
            balances[number].note_sent(count)
            counts[number] -= count
            for _ in range(count):
                counts[choose(number)] += 1
        sent.append(sum(leaving))
    return sent


@pytest.mark.parametrize("sockets", [20, 200, 10_000])
@pytest.mark.parametrize("gateways", [2, 3, 8])
def test_new_gateways_get_their_share_in_three_minutes_and_then_nobody_moves(sockets, gateways):
    rng, counts = Random(1), [sockets] + [0] * (gateways - 1)
    run(counts, lambda _: rng.randrange(gateways), minutes=3)
    assert max(counts) <= max(1.3 * fmean(counts), fmean(counts) + 2)
    assert not any(run(counts, lambda _: rng.randrange(gateways), minutes=4)[-60:])


@pytest.mark.parametrize("sockets", [20, 10_000])
def test_gateway_gives_up_behind_a_balancer_that_sends_them_straight_back(sockets):
    sent = run([sockets, 0, 0], lambda number: number, minutes=30)
    assert 0 < sum(sent) <= max(32, sockets / 10)
    assert not any(sent[40:])


def test_gateways_give_up_on_one_that_the_balancer_does_not_know():
    rng = Random(1)
    sent = run([300, 300, 0], lambda _: rng.randrange(2), minutes=30)
    assert sent[0] > 0
    assert not any(sent[90:])


def test_gateway_that_is_silent_full_or_of_an_older_release_is_not_counted():
    balance = Balance("own")
    balance.hear(Beat("silent", sockets=0), 0)
    assert balance.too_many(100, 1) > 0
    balance.hear(Beat("full"), 9)
    assert balance.too_many(100, 10) == 0
