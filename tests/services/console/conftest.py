import pytest

from tests.services.console.running import running


@pytest.fixture
async def site():
    async with running() as site:
        yield site
