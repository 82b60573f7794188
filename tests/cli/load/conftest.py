from contextlib import AsyncExitStack

import pytest

from devtools import RAISED_LIMITS
from fleetfire.settings import Settings
from fleetfire_cli.assembly import local_server


@pytest.fixture
async def serve():
    """Starts a server with every limit raised but those given, and returns its URL."""
    async with AsyncExitStack() as stack:

        async def start(**limits):
            raised = {name.lower(): value for name, value in RAISED_LIMITS.items()}
            return await stack.enter_async_context(local_server(Settings(**raised | limits)))

        yield start
