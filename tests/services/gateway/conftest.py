import pytest

from tests.services.gateway.scripted_rooms import ScriptedRooms


@pytest.fixture
async def rooms():
    rooms = ScriptedRooms()
    yield rooms
    await rooms.tasks.cancel()
