"""`Operations` through a console."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, TypeVar

import httpx
from msgspec import DecodeError, Struct, json, to_builtins

from fleetfire.client.address import trusted_certificates
from fleetfire.protocol.room_code import RoomCode
from fleetfire.protocol.text import clean_text
from fleetfire.server.admin.reports import RoomDetails, RoomPage, RoomQuery, Status, TournamentReport
from fleetfire.server.refusal import Refusal
from fleetfire_cli.errors import CommandError

# With no replica running, the first look at thousands of rooms reads each from the store.
TIMEOUT = httpx.Timeout(120, connect=5)

T = TypeVar("T")


class _Problem(Struct):
    type: str
    detail: str


class _Closed(Struct):
    closed: list[str]


class _Tournaments(Struct):
    tournaments: list[TournamentReport]


class ConsoleClient:
    def __init__(self, url: str, token: str) -> None:
        self._url = url
        self.http = httpx.AsyncClient(
            base_url=f"{url}/api",
            headers={"Authorization": f"Bearer {token}"},
            verify=trusted_certificates(),
            # The token is not for a proxy's eyes.
            trust_env=False,
            timeout=TIMEOUT,
        )

    async def rooms(self, query: RoomQuery) -> RoomPage:
        return await self._read(RoomPage, "GET", "/rooms", params=to_builtins(query))

    async def room(self, code: RoomCode, events: int) -> RoomDetails:
        return await self._read(RoomDetails, "GET", f"/rooms/{code}", params={"events": events})

    async def status(self) -> Status:
        return await self._read(Status, "GET", "/status")

    async def close_room(self, code: RoomCode) -> None:
        await self._do("POST", f"/rooms/{code}/close")

    async def close_client(self, code: RoomCode) -> list[str]:
        return (await self._read(_Closed, "POST", f"/rooms/{code}/close-client")).closed

    async def tournaments(self) -> list[TournamentReport]:
        return (await self._read(_Tournaments, "GET", "/tournaments")).tournaments

    async def remove_tournament(self, code: RoomCode) -> None:
        await self._do("DELETE", f"/tournaments/{code}")

    async def block(self, code: RoomCode, minutes: float) -> None:
        await self._do("PUT", f"/blocks/{code}", json={"minutes": minutes})

    async def unblock(self, code: RoomCode) -> None:
        await self._do("DELETE", f"/blocks/{code}")

    async def start_maintenance(self, message: str) -> None:
        await self._do("PUT", "/maintenance", json={"message": message})

    async def end_maintenance(self) -> None:
        await self._do("DELETE", "/maintenance")

    async def backup(self) -> AsyncIterator[bytes]:
        async with self._asking("POST", "/backups") as response:
            async for chunk in response.aiter_bytes():
                yield chunk

    async def _read(self, kind: type[T], method: str, path: str, **options: Any) -> T:
        async with self._asking(method, path, **options) as response:
            return json.decode(await response.aread(), type=kind)

    async def _do(self, method: str, path: str, **options: Any) -> None:
        async with self._asking(method, path, **options) as response:
            if response.status_code != 204:
                raise self._no_console()

    @asynccontextmanager
    async def _asking(self, method: str, path: str, **options: Any) -> AsyncIterator[httpx.Response]:
        try:
            async with self.http.stream(method, path, **options) as response:
                if not response.is_success:
                    problem = json.decode(await response.aread(), type=_Problem)
                    if problem.type in ("not-found", "method-not-allowed"):
                        raise self._no_console()
                    reason: Any = problem.type
                    raise Refusal(reason, clean_text(problem.detail, 500))
                yield response
        except httpx.HTTPError:
            advice = "Check that it runs, and the address in --console."
            raise Refusal("unavailable", f"The console at {self._url} does not answer. {advice}") from None
        except DecodeError:
            raise self._no_console() from None

    def _no_console(self) -> CommandError:
        return CommandError(f"{self._url} does not answer like a console. Its port is 8090 by default.")
