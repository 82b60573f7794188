import socket
from contextlib import asynccontextmanager
from types import SimpleNamespace

import httpx

from fleetfire import Server
from fleetfire.settings import Settings
from fleetfire_cli.assembly import local_server
from fleetfire_cli.network import local_url

TOKEN = "an-admin-token-for-tests"
RAISED = {"ai_move_delay_ms": 0, "messages_per_second": 10_000}


@asynccontextmanager
async def running(broker=None, **settings):
    """A whole server with its console. X-Forwarded-For says which client a request is from."""
    settings = Settings(admin_token=TOKEN, trusted_proxies="127.0.0.1", **RAISED, **settings)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        console_url, headers = local_url(listener), {"Authorization": f"Bearer {TOKEN}"}
        async with (
            local_server(settings, broker=broker, console=listener) as url,
            Server(url) as server,
            httpx.AsyncClient(base_url=f"{console_url}/api", headers=headers, trust_env=False) as console,
            httpx.AsyncClient(base_url=f"{url}/api/v2", trust_env=False) as players,
        ):
            yield SimpleNamespace(
                server=server, console=console, players=players, url=url, console_url=console_url
            )
