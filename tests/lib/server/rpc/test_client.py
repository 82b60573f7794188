"""When a request is sent again, and which answer counts. Time is virtual."""

import asyncio

import pytest

from fleetfire.server.broker.embedded import EmbeddedBroker
from fleetfire.server.refusal import Refusal
from fleetfire.server.rpc.batcher import Batcher
from fleetfire.server.rpc.client import RoomsClient
from fleetfire.server.rpc.messages import (
    ANY_REPLICA,
    Act,
    Backlog,
    Done,
    Look,
    Part,
    RefusalReply,
    decode_envelope,
    inbox_of,
)
from tests.simulation.virtual_time import VirtualTimeLoop


def copies_sent(request, *, seconds):
    async def ask_nobody():
        broker, copies = EmbeddedBroker(), []
        await broker.subscribe(ANY_REPLICA, copies.append)
        caller = RoomsClient(broker)
        await caller.start()
        answer = caller.ask(request, Done)
        await asyncio.sleep(seconds)
        answer.cancel()
        await caller.stop()
        return len(copies)

    with asyncio.Runner(loop_factory=VirtualTimeLoop) as runner:
        return runner.run(ask_nobody())


def test_lost_move_is_sent_again_quickly_and_then_ever_more_slowly():
    move = Act("ABC234", "host", connection=1, serial=1, command="{}")
    assert copies_sent(move, seconds=0.75) == 4
    assert copies_sent(move, seconds=8) == 7


@pytest.mark.parametrize(
    ("outage_seconds", "answer_seconds", "soonest", "latest"),
    [(8, 0, 0.15, 0.3), (0, 0.1, 0.3, 0.55), (0, 0.6, 1, 1.15)],
    ids=["after an outage", "busy", "overloaded"],
)
def test_first_retry_goes_by_how_busy_rooms_is_and_not_by_past_outages(
    outage_seconds, answer_seconds, soonest, latest
):
    async def ask():
        broker, loop, copies = EmbeddedBroker(), asyncio.get_running_loop(), []
        replica, answers_from = Batcher(broker, "replica"), loop.time() + outage_seconds

        def reply(data):
            envelope = decode_envelope(data)
            copies.append(loop.time())
            for number, _ in envelope.items if loop.time() >= answers_from else ():
                loop.call_later(answer_seconds, replica.send, inbox_of(envelope.sender), Done(1), number)

        await broker.subscribe(ANY_REPLICA, reply)
        client, sending = RoomsClient(broker), asyncio.create_task(replica.run())
        await client.start()
        move = Act("ABC234", "host", 1, 1, "{}")
        await asyncio.gather(*(client.ask(move, Done) for _ in range(500)))
        answers_from = loop.time() + 0.01
        copies.clear()
        await client.ask(move, Done)
        sending.cancel()
        await client.stop()
        return copies[1] - copies[0]

    with asyncio.Runner(loop_factory=VirtualTimeLoop) as runner:
        assert soonest <= runner.run(ask()) <= latest


def test_request_that_counts_against_a_limit_is_not_repeated_in_haste():
    assert copies_sent(Look("ABC234", "::1"), seconds=0.75) == 1


def outcome_of(request, *replies_to_each_copy, patience=None):
    """A replica answers the first copy with the first list of replies, and so on."""

    async def ask():
        broker, script = EmbeddedBroker(), iter(replies_to_each_copy)
        replica = Batcher(broker, "replica")

        def reply(data):
            envelope = decode_envelope(data)
            for number, _ in envelope.items:
                for message in next(script, []):
                    replica.send(inbox_of(envelope.sender), *message(number))

        await broker.subscribe(ANY_REPLICA, reply)
        client = RoomsClient(broker)
        await client.start()
        async with asyncio.TaskGroup() as group:
            sending = group.create_task(replica.run())
            [outcome] = await asyncio.gather(
                client.ask(request, Done, patience=patience), return_exceptions=True
            )
            sending.cancel()
        await client.stop()
        return outcome

    with asyncio.Runner(loop_factory=VirtualTimeLoop) as runner:
        return runner.run(ask())


def now(reply):
    return lambda number: (reply, number)


def to_the_copy_before(reply):
    return lambda number: (reply, number - 1)


def test_late_refusal_of_a_move_is_ignored_while_its_retry_could_still_be_applied():
    move, refusal = Act("ABC234", "host", 1, 1, "{}"), RefusalReply("not-now", "Not your turn.")
    assert outcome_of(move, [], [to_the_copy_before(refusal), now(Done(5))]) == Done(5)
    assert outcome_of(move, [], [now(refusal)]).detail == "Not your turn."


def test_backlog_that_lost_a_part_is_asked_for_again():
    tail = now(Backlog(3, 3, ["c"]))
    answer = outcome_of(Look("ABC234", "::1"), [now(Part(["b"])), tail], [now(Part(["a", "b"])), tail])
    assert answer.events == ["a", "b", "c"]


@pytest.mark.parametrize("patience", [1, 30])
def test_request_with_no_answer_ends_as_unavailable(patience):
    refusal = outcome_of(Look("ABC234", "::1"), patience=patience)
    assert isinstance(refusal, Refusal)
    assert refusal.reason == "unavailable"
