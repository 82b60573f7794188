"""HTTP requests, with every way in which one can fail turned into a `ClientError`."""

import asyncio
from typing import TypeVar

import httpx
from pydantic import ValidationError

from fleetfire.client.address import Address, trusted_certificates
from fleetfire.client.errors import ClientError, Refused, Unreachable
from fleetfire.games.model import Model
from fleetfire.protocol.events import Event, parse_server_frame
from fleetfire.protocol.http import Problem
from fleetfire.protocol.room_code import RoomCode
from fleetfire.protocol.text import clean_text

M = TypeVar("M", bound=Model)

# Longer than any sentence of ours. It keeps a stranger's server from filling a terminal.
_LONGEST_DETAIL = 500


class Api:
    def __init__(self, address: Address, timeout_seconds: float) -> None:
        self._address = address
        self._timeout_seconds = timeout_seconds
        self._http: httpx.AsyncClient | None = None

    async def call(self, path: str, reply: type[M], body: Model | None = None) -> M:
        """GET, or with a body POST."""
        response = await self._request(path, body)
        try:
            return reply.model_validate_json(response.content)
        except ValidationError:
            raise self._stranger(response) from None

    async def replay(self, code: RoomCode, token: str | None) -> list[Event]:
        if token is not None and not (
            token.isascii() and token.isprintable() and token == token.strip() != ""
        ):
            raise Refused("That is not a seat's token.", "bad-token")
        response = await self._request(f"/rooms/{code}/replay", token=token)
        try:
            frames = [parse_server_frame(line) for line in response.text.split("\n") if line]
        except ValueError:
            raise self._stranger(response) from None
        return [frame for frame in frames if isinstance(frame, Event)]

    async def close(self) -> None:
        http, self._http = self._http, None
        if http is not None:
            await http.aclose()

    async def _request(
        self, path: str, body: Model | None = None, token: str | None = None
    ) -> httpx.Response:
        url = self._address.url
        if self._http is None:
            direct = self._address.direct
            self._http = httpx.AsyncClient(verify=trusted_certificates(), trust_env=not direct, timeout=None)
        try:
            async with asyncio.timeout(self._timeout_seconds):
                response = await self._http.request(
                    "GET" if body is None else "POST",
                    f"{url}/api/v2{path}",
                    json=None if body is None else body.model_dump(mode="json", exclude_defaults=True),
                    headers=None if token is None else {"Authorization": f"Bearer {token}"},
                )
        except TimeoutError:
            raise Unreachable(f"The server at {url} did not answer in {self._timeout_seconds:g} s.") from None
        except httpx.HTTPError as error:
            raise unreachable(self._address, error) from error
        if not response.is_success:
            raise self._failure(response)
        return response

    def _failure(self, response: httpx.Response) -> ClientError:
        try:
            problem = Problem.model_validate_json(response.content)
        except ValidationError:
            if response.is_server_error:
                return Unreachable(f"The server at {self._address.url} is out of service. Try again later.")
            return self._stranger(response)
        detail = clean_text(problem.detail, _LONGEST_DETAIL)
        if response.is_server_error:
            return Unreachable(detail)
        wait = response.headers.get("Retry-After", "")
        return Refused(detail, problem.type, float(wait) if wait.isdecimal() else None)

    def _stranger(self, response: httpx.Response) -> ClientError:
        if response.has_redirect_location:
            target = clean_text(response.headers["Location"]).partition("/api/v2/")[0]
            return ClientError(f"The server at {self._address.url} has moved. Use {target} instead.")
        return ClientError(
            f"{self._address.url} does not answer like a Fleetfire server (HTTP {response.status_code}). "
            "Check the address."
        )


def unreachable(address: Address, error: Exception) -> Unreachable:
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return Unreachable(
            f"The certificate of {address.url} is not trusted. SSL_CERT_FILE can name its issuer."
        )
    return Unreachable(
        f"The server at {address.url} cannot be reached. Check the address, and that it is running."
    )
