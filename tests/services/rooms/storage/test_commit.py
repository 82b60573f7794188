import asyncio
from shutil import copytree

import pytest

from fleetfire.server.broker.embedded import EmbeddedBroker
from fleetfire.server.refusal import Refusal
from tests.services.rooms.storage.replica import Replica, chat, texts


async def test_changes_asked_for_together_are_each_stored_and_told_once(replica):
    await asyncio.gather(*(replica.change(chat(text)) for text in "abc"))
    assert sorted(texts(replica.published)) == ["a", "b", "c"]
    assert await replica.events_after(3) == replica.published


async def test_change_that_was_decided_on_a_stale_room_is_decided_again(broker, replica):
    await Replica(broker).change(chat("theirs"))
    stored = await replica.change(chat("ours"))
    assert (stored.room.head, texts(replica.published)) == (5, ["ours"])
    assert texts(await replica.events_after(3)) == ["theirs", "ours"]


async def test_nothing_is_refused_on_the_word_of_the_cache(broker, replica):
    def answer(room, context):
        if room.head < 4:
            raise Refusal("not-now", "Nobody has spoken.")
        return chat("answer")(room, context)

    with pytest.raises(Refusal):
        await replica.change(answer)
    await Replica(broker).change(chat("question"))
    assert (await replica.change(answer)).room.head == 5


async def test_mistake_in_one_change_reaches_its_caller_and_spares_the_rest_of_the_batch(replica):
    broken, sound = replica.change(lambda room, context: 1 / 0), replica.change(chat("fine"))
    with pytest.raises(ZeroDivisionError):
        await broken
    assert (await sound).room.head == 4


@pytest.mark.parametrize("sign", ["a reconnect", "a lower sequence"])
async def test_stale_cache_does_not_write_over_a_restored_room(tmp_path, sign):
    broker = EmbeddedBroker(tmp_path / "live")
    stale = Replica(broker)
    await stale.open()
    await broker.close()
    copytree(tmp_path / "live", tmp_path / "copy")
    await broker.connect()
    await stale.change(chat("lost"))

    await broker.close()
    copytree(tmp_path / "copy", tmp_path / "live", dirs_exist_ok=True)
    await broker.connect()
    if sign == "a lower sequence":
        broker.generation -= 1
        await stale.log.probe()
    # This record gets the sequence number that the lost one had.
    await Replica(broker).change(chat("since"))
    await stale.change(chat("now"))
    assert texts(await stale.events_after(3)) == ["since", "now"]
    await broker.close()
