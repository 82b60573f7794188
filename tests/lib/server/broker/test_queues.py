import asyncio

from fleetfire.server.broker import QueueSpec, StreamSpec


async def test_job_is_held_until_finished_and_put_is_safe_to_repeat(queue):
    jobs = queue()
    await asyncio.gather(*(jobs.put("seat", b"%d" % number) for number in range(5)))
    [job] = await jobs.take(10, wait_seconds=600)
    assert (job.key, job.data, job.delivery) == ("seat", b"0", 1)
    await jobs.put("seat", b"while held")
    assert (await jobs.take(10, wait_seconds=0.05), await jobs.size()) == ([], 1)
    await job.finish()
    assert await jobs.size() == 0

    await jobs.put("seat", b"anew")
    await job.finish()
    [job] = await jobs.take(10, wait_seconds=0)
    assert (job.data, job.delivery) == (b"anew", 1)


async def test_take_gives_the_oldest_jobs_and_no_more_than_asked(queue):
    jobs = queue()
    for key in "abcde":
        await jobs.put(key, b"")
    batches = [await jobs.take(most, wait_seconds=0) for most in (0, 2, 9, 1)]
    assert ["".join(job.key for job in batch) for batch in batches] == ["", "ab", "cde", ""]


async def test_waiting_worker_gets_a_job_as_it_comes(queue):
    jobs = queue()
    taking = asyncio.create_task(jobs.take(10, wait_seconds=600))
    assert await jobs.take(1, wait_seconds=0.05) == []
    await jobs.put("a", b"")
    assert [job.key for job in await taking] == ["a"]


async def test_cancelled_take_swallows_no_job(queue):
    jobs = queue(lease_seconds=600)
    taking = asyncio.create_task(jobs.take(10, wait_seconds=600))
    assert await jobs.take(1, wait_seconds=0.05) == []
    taking.cancel()
    await asyncio.wait([taking])
    await jobs.put("a", b"")
    assert len(await jobs.take(1, wait_seconds=10)) == 1


async def test_released_job_comes_back_without_waiting_for_its_lease(queue):
    jobs = queue(lease_seconds=600)
    await jobs.put("a", b"")
    for delivery in (1, 2, 3):
        [job] = await jobs.take(5, wait_seconds=10)
        assert job.delivery == delivery
        await job.release()


async def test_neglected_job_is_delivered_again_and_an_extended_one_is_not(queue):
    jobs = queue(lease_seconds=1)
    await jobs.put("extended", b"")
    await jobs.put("neglected", b"")
    extended, _ = await jobs.take(2, wait_seconds=10)
    while not (again := await jobs.take(2, wait_seconds=0.05)):
        await extended.extend()
    assert [(job.key, job.delivery) for job in again] == [("neglected", 2)]
    assert await jobs.take(2, wait_seconds=0.05) == []


async def test_changed_lease_takes_effect(queue):
    await queue(lease_seconds=600).put("a", b"")
    jobs = queue(lease_seconds=0.1)
    assert [(await jobs.take(1, wait_seconds=10))[0].delivery for _ in range(2)] == [1, 2]


async def test_workers_hold_well_over_a_thousand_jobs_and_none_twice(join, name):
    workers = [(await join()).queue(QueueSpec(name, 600)) for _ in range(3)]
    keys = [f"{number:04}" for number in range(1500)]
    await asyncio.gather(*(workers[int(key) % 3].put(key, b"") for key in keys))

    async def take_all(worker):
        held = []
        while batch := await worker.take(100, wait_seconds=0.1):
            held += batch
        return held

    held = [job for batch in await asyncio.gather(*map(take_all, workers)) for job in batch]
    assert sorted(job.key for job in held) == keys
    await asyncio.gather(*(job.finish() for job in held))
    assert await workers[0].size() == 0


async def test_job_methods_never_raise(broker, queue):
    jobs = queue()
    await jobs.put("a", b"")
    [job] = await jobs.take(1, wait_seconds=10)
    await broker.close()
    await asyncio.gather(job.extend(), job.release(), job.finish())
    await broker.connect()
    assert await jobs.size() == 1


async def test_queue_and_stream_may_share_a_name(broker, queue, name):
    await queue().put("a", b"")
    assert await broker.stream(StreamSpec(name)).size() == 0
