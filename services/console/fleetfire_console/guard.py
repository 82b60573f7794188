"""Who may use the API: whoever has the token, unless another site's page is asking for them."""

import hashlib
import hmac
import time
from collections.abc import Callable

import structlog
from fastapi import Request
from starlette.exceptions import HTTPException

from fleetfire.server.addresses import client_address, client_at
from fleetfire.server.refusal import Refusal
from fleetfire.settings import Settings

log = structlog.get_logger(__name__)

# Enough for a person's slips. After them, each further guess must wait.
FREE_GUESSES = 10
SECONDS_PER_GUESS = 3
# Past this many, guessers share one allowance, so that neither memory nor guesses grow with their addresses.
MOST_GUESSERS = 1000


class Guard:
    """There is no cookie, so a browser never sends the token by itself."""

    def __init__(self, settings: Settings, clock: Callable[[], float] = time.monotonic) -> None:
        assert settings.admin_token is not None
        self._digest = _digest(settings.admin_token.get_secret_value())
        self._proxies = settings.trusted_proxies
        self._clock = clock
        # When each client's wrong guesses will all have been forgiven.
        self._forgiven_at: dict[str, float] = {}

    async def admit(self, request: Request) -> None:
        if _is_from_another_site(request):
            raise HTTPException(403, "The console takes no requests from other sites' pages.")
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            raise Refusal("bad-token", "Send the admin token, as Authorization: Bearer TOKEN.")
        peer = request.client.host if request.client else ""
        operator = client_at(client_address(peer, request.headers.getlist("x-forwarded-for"), self._proxies))
        self.check(operator, token.strip())
        if request.method != "GET":
            log.info("an operator asked", address=operator, method=request.method, path=request.url.path)

    def check(self, client: str, token: str) -> None:
        now = self._clock()
        owing = self._forgiven_at = {name: at for name, at in self._forgiven_at.items() if at > now}
        name = client if client in owing or len(owing) < MOST_GUESSERS else "others"
        owed = owing.get(name, now) - now
        # The right token waits too, or else a guesser would know it by its answer.
        if (wait := owed - (FREE_GUESSES - 1) * SECONDS_PER_GUESS) > 0:
            detail = "Too many wrong tokens have come from your address. Wait a few seconds."
            raise Refusal("rate-limited", detail, round(wait * 1000) + 1)
        if not hmac.compare_digest(_digest(token), self._digest):
            owing[name] = now + owed + SECONDS_PER_GUESS
            log.warning("wrong admin token", address=client)
            raise Refusal("bad-token", "That is not the admin token.")


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()


def _is_from_another_site(request: Request) -> bool:
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    # Browsers send that header only over HTTPS and to localhost.
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("host")
