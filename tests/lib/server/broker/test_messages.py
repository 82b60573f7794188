import pytest
from structlog.testing import capture_logs

from devtools import eventually
from fleetfire.server.broker import MAX_PAYLOAD, QueueSpec, StreamSpec

BAD_NAMES = ["", "*", ">", "a b", "a\n", "a\r\nPUB b 0", "é", "x" * 65, "x" * 5000]


async def test_every_subscriber_hears_every_message_in_order(broker, join, name):
    first, second = [], []
    await (await join()).subscribe(f"{name}.inbox", first.append)
    await (await join()).subscribe(f"{name}.inbox", second.append)
    sent = [b"%d" % number for number in range(500)]
    await broker.publish(name, b"another subject")
    for data in sent:
        await broker.publish(f"{name}.inbox", data)
    await eventually(lambda: len(first) == len(second) == 500)
    assert first == second == sent


async def test_handler_never_runs_inside_publish(broker, name):
    heard = []
    await broker.subscribe(name, heard.append)
    await broker.publish(name, b"")
    assert heard == []
    assert await eventually(lambda: heard) == [b""]


async def test_group_shares_messages_and_gets_each_once(broker, join, name):
    first, second = [], []
    await (await join()).subscribe(name, first.append, group="rooms")
    await (await join()).subscribe(name, second.append, group="rooms")
    sent = [b"%03d" % number for number in range(200)]
    for data in sent:
        await broker.publish(name, data)
    await eventually(lambda: len(first + second) >= 200)
    assert sorted(first + second) == sent
    assert first and second


async def test_cancelled_subscription_hears_nothing_more(broker, name):
    gone, staying = [], []
    subscription = await broker.subscribe(name, gone.append)
    await broker.subscribe(name, staying.append)
    await broker.publish(name, b"on its way")
    await subscription.cancel()
    await subscription.cancel()
    await broker.publish(name, b"later")
    await eventually(lambda: len(staying) == 2)
    assert gone == []


async def test_failing_handler_is_logged_and_hears_the_next_message(broker, name):
    heard = []
    await broker.subscribe(name, lambda data: heard.append(int(data)))
    with capture_logs() as logs:
        await broker.publish(name, b"one")
        await broker.publish(name, b"2")
        assert await eventually(lambda: heard) == [2]
    assert [line["event"] for line in logs] == ["message handler failed"]


async def test_close_sends_what_is_buffered(broker, join, name):
    heard = []
    await broker.subscribe(name, heard.append)
    leaver = await join()
    await leaver.publish(name, b"goodbye")
    await leaver.close()
    assert await eventually(lambda: heard) == [b"goodbye"]


async def test_longest_subject_carries_largest_payload(broker):
    heard, subject = [], ".".join(["x" * 64] * 8)
    await broker.subscribe(subject, heard.append)
    await broker.publish(subject, bytes(MAX_PAYLOAD))
    assert await eventually(lambda: heard) == [bytes(MAX_PAYLOAD)]


async def test_bad_subjects_names_and_payloads_are_refused_and_harm_nothing(broker, stream, queue):
    log, jobs, huge = stream(), queue(), bytes(MAX_PAYLOAD + 1)
    calls = [broker.publish("a", huge), log.append("a", huge), jobs.put("a", huge)]
    for subject in [*BAD_NAMES, "a.", ".a", "a..b", "a.*", "a.>", "a." * 8 + "a"]:
        calls += [broker.publish(subject, b""), broker.subscribe(subject, print)]
    for key in [*BAD_NAMES, "a.b"]:
        calls += [log.append(key, b""), log.last(key), log.first(key), log.purge(key), jobs.put(key, b"")]
        calls.append(broker.subscribe("a", print, group=key))
        with pytest.raises(ValueError):
            broker.stream(StreamSpec(key))
        with pytest.raises(ValueError):
            broker.queue(QueueSpec(key, 1))
    for call in calls:
        with pytest.raises(ValueError):
            await call
    assert await log.append("a", b"") == 1


def test_zero_is_never_taken_for_no_limit(stream, queue):
    for limit in ("max_entries", "max_per_key", "max_age_seconds"):
        with pytest.raises(ValueError):
            stream(**{limit: 0})
    with pytest.raises(ValueError):
        queue(lease_seconds=0)
