"""HTTP requests, with every way in which one can fail turned into a `ClientError`."""

import asyncio
import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import httpx
from pydantic import ValidationError

from fleetfire.client.address import ServerAddress, trusted_certificates
from fleetfire.client.errors import ClientError, Refused, Unreachable, needs_update
from fleetfire.client.timing import Timing
from fleetfire.games.model import Model
from fleetfire.protocol.events import Event, UnknownGame, parse_server_frame
from fleetfire.protocol.features import FEATURES, FEATURES_HEADER, GameTerms
from fleetfire.protocol.http import KEY_HEADER, GameInfo, MatchQueues, Problem, RoomInfo, Ticket
from fleetfire.protocol.room_code import RoomCode
from fleetfire.protocol.text import clean_text

# Longer than any sentence of ours. It keeps a stranger's server from filling a terminal.
_LONGEST_DETAIL = 500


M = TypeVar("M", bound=Model)


class _Listing(Model):
    games: list[dict[str, Any]]


class _NotSoon(Unreachable):
    """The server has asked for a longer wait than we would repeat a request for, as during maintenance."""


class Api:
    def __init__(self, address: ServerAddress, timing: Timing) -> None:
        self._address = address
        self._timing = timing
        self._http: httpx.AsyncClient | None = None
        self._failures: type[Exception] = httpx.HTTPError

    async def take_seat(self, path: str, body: Model, key: str) -> Ticket:
        response = await self._insist("POST", path, body, key)
        with self._reading(response):
            return Ticket.model_validate_json(response.content)

    async def withdraw(self, key: str) -> None:
        await self._insist("DELETE", "/matches", None, key)

    async def waiting(self) -> dict[str, int]:
        response = await self._request("GET", "/matches")
        with self._reading(response):
            return MatchQueues.model_validate_json(response.content).waiting

    async def games(self) -> list[GameInfo]:
        response = await self._request("GET", "/games")
        with self._reading(response):
            games = _Listing.model_validate_json(response.content).games
            return [GameInfo.model_validate(g) for g in games if GameTerms.model_validate(g).is_understood]

    async def look_up(self, code: RoomCode, token: str | None = None) -> RoomInfo:
        response = await self._request("GET", f"/rooms/{code}", headers=_bearing(token))
        with self._reading(response):
            if not GameTerms.model_validate_json(response.content).is_understood:
                raise needs_update()
            return RoomInfo.model_validate_json(response.content)

    async def fetch_replay(self, code: RoomCode, token: str | None) -> httpx.Response:
        return await self._request("GET", f"/rooms/{code}/replay", headers=_bearing(token))

    async def replay(self, code: RoomCode, token: str | None) -> list[Event]:
        response = await self.fetch_replay(code, token)
        with self._reading(response):
            lines = [line for line in response.text.split("\n") if line]
            if lines and isinstance(parse_server_frame(lines[0]), UnknownGame):
                raise needs_update()
            return [frame for frame in map(parse_server_frame, lines) if isinstance(frame, Event)]

    async def order(
        self, method: str, path: str, token: str | None, body: Model | None = None, key: str | None = None
    ) -> httpx.Response:
        """Any request about a tournament. All are safe to repeat, given a key where they make something."""
        return await self._insist(method, f"/tournaments{path}", body, key, token)

    def read(self, response: httpx.Response, model: type[M]) -> M:
        with self._reading(response):
            if (
                "rules" in model.model_fields
                and not GameTerms.model_validate_json(response.content).is_understood
            ):
                raise needs_update("That tournament has rules")
            return model.model_validate_json(response.content)

    async def close(self) -> None:
        http, self._http = self._http, None
        if http is not None:
            await http.aclose()

    async def _insist(
        self, method: str, path: str, body: Model | None, key: str | None, token: str | None = None
    ) -> httpx.Response:
        """A request that got no answer may have taken its seat, and only the same key can have that."""
        clock, failures = asyncio.get_running_loop().time, itertools.count()
        headers = ({KEY_HEADER: key} if key else {}) | (_bearing(token) or {})
        give_up_at = None
        while True:
            try:
                return await self._request(method, path, body, headers)
            except Unreachable as error:
                was_never_sent = give_up_at is None and isinstance(error.__cause__, httpx.ConnectError)
                give_up_at = give_up_at or clock() + self._timing.retry_seconds
                if was_never_sent or isinstance(error, _NotSoon) or clock() >= give_up_at:
                    raise
            await asyncio.sleep(min(self._timing.backoff(next(failures)), give_up_at - clock()))

    async def _request(
        self, method: str, path: str, body: Model | None = None, headers: dict[str, str] | None = None
    ) -> httpx.Response:
        url, seconds = self._address.url, self._timing.request_seconds
        if self._http is None:
            proxy = self._address.proxy_to(url)
            if proxy:
                # httpx lets its SOCKS library's errors through as they are.
                self._failures = Exception
            self._http = httpx.AsyncClient(
                verify=trusted_certificates(),
                proxy=proxy.url if proxy else None,
                trust_env=False,
                headers={FEATURES_HEADER: ", ".join(sorted(FEATURES))},
                timeout=None,
            )
        try:
            async with asyncio.timeout(seconds):
                response = await self._http.request(
                    method,
                    f"{url}/api/v2{path}",
                    json=None if body is None else body.model_dump(mode="json", exclude_defaults=True),
                    headers=headers,
                )
        except TimeoutError:
            late = f"did not answer in {seconds:g} s{_through_proxy(self._address)}"
            raise Unreachable(f"The server at {url} {late}.") from None
        except self._failures as error:
            raise unreachable(self._address, error) from error
        if not response.is_success:
            raise self._failure(response)
        return response

    @contextmanager
    def _reading(self, response: httpx.Response) -> Iterator[None]:
        try:
            yield
        except ValueError:
            raise self._not_fleetfire(response) from None

    def _failure(self, response: httpx.Response) -> ClientError:
        try:
            problem = Problem.model_validate_json(response.content)
        except ValidationError:
            if response.is_server_error:
                return Unreachable(f"The server at {self._address.url} is out of service. Try again later.")
            return self._not_fleetfire(response)
        detail = clean_text(problem.detail, _LONGEST_DETAIL)
        header = response.headers.get("Retry-After", "")
        wait = float(header) if header.isdecimal() else None
        if response.is_server_error:
            return (_NotSoon if wait and wait > self._timing.retry_seconds else Unreachable)(detail)
        return Refused(detail, problem.type, wait)

    def _not_fleetfire(self, response: httpx.Response) -> ClientError:
        if response.has_redirect_location:
            target = clean_text(response.headers["Location"]).partition("/api/v2/")[0]
            return ClientError(f"The server at {self._address.url} has moved. Use {target} instead.")
        return ClientError(
            f"{self._address.url} does not answer like a Fleetfire server (HTTP {response.status_code}). "
            "Check the address."
        )


def _bearing(token: str | None) -> dict[str, str] | None:
    if token is None:
        return None
    if not (token.isascii() and token.isprintable() and token == token.strip() != ""):
        raise Refused("That is not a seat's token.", "bad-token")
    return {"Authorization": f"Bearer {token}"}


def unreachable(address: ServerAddress, error: Exception) -> Unreachable:
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return Unreachable(
            f"The certificate of {address.url} is not trusted. SSL_CERT_FILE can name its issuer."
        )
    way = _through_proxy(address)
    advice = (
        "Check both, or add the server to NO_PROXY" if way else "Check the address, and that it is running"
    )
    return Unreachable(f"The server at {address.url} cannot be reached{way}. {advice}.")


def _through_proxy(address: ServerAddress) -> str:
    proxy = address.proxy_to(address.url)
    return f" through the proxy in {proxy.variable}" if proxy else ""
