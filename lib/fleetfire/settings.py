"""Every setting, with its bounds and the reason for its default.

docs/reference/settings.md is the operator's view.
"""

import os
import re
from collections.abc import Callable
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import SplitResult, urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr
from pydantic.alias_generators import to_pascal
from pydantic_settings import BaseSettings, InitSettingsSource, PydanticBaseSettingsSource, SettingsConfigDict

from fleetfire.protocol.http import Level

# Existing deployments spell these `Battleship__MaxRooms` and so on.
LEGACY_FIELDS = (
    "max_rooms",
    "room_code_attempts",
    "create_room_permits_per_minute",
    "connect_permits_per_minute",
    "keep_alive_seconds",
    "send_timeout_seconds",
    "messages_per_second",
    "message_burst",
    "reaper_interval_seconds",
    "room_idle_timeout_seconds",
    "room_max_lifetime_minutes",
)

# Kubernetes gives every pod NAME_PORT=tcp://... for each Service, and ours are named fleetfire-something.
_SERVICE_LINK = re.compile(r"(tcp|udp|sctp)://")

# The upper bounds are far above any real use. They keep every value within what timers and NATS can hold.
_MOST = 1_000_000_000
_YEAR_SECONDS = 365 * 24 * 60 * 60


def _split_commas(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _lower(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


def _parse_network(value: Any) -> IPv4Network | IPv6Network:
    try:
        return ip_network(value, strict=False)
    except ValueError:
        raise ValueError("should be networks, separated by commas, such as 10.0.0.0/8,fd00::/8") from None


def _parse_host_and_port(text: str) -> str:
    match = re.fullmatch(r"(?:[\w.-]{1,253}|\[[0-9a-fA-F:.]{2,45}\]):(\d{1,5})", text, re.ASCII)
    if match is None or not 0 < int(match[1]) <= 65535:
        raise ValueError("should be a host and a port, such as 192.168.1.20:8077")
    return text


def _split_url(text: str, schemes: tuple[str, ...], advice: str) -> SplitResult:
    try:
        url = urlsplit(text)
        if url.scheme in schemes and url.hostname and url.port != 0 and not re.search(r"[\x00-\x20?#]", text):
            return url
    except ValueError:
        pass
    raise ValueError(advice)


def _parse_web_url(text: str) -> str:
    advice = "should be an address such as https://example.org/play"
    url = _split_url(text, ("http", "https"), advice)
    if url.username is not None:
        raise ValueError(f"{advice}, with no user or password")
    return url.geturl().rstrip("/")


def _parse_nats_url(text: str) -> str:
    advice = "should be addresses, separated by commas, such as nats://localhost:4222"
    return _split_url(text, ("nats", "tls"), advice).geturl().rstrip("/")


def _check_nats_name(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,32}", text):
        raise ValueError("should be 1 to 32 letters, digits, hyphens and underscores")
    return text


def _check_admin_token(token: SecretStr) -> SecretStr:
    if not re.fullmatch(r"[!-~]{16,255}", token.get_secret_value()):
        raise ValueError("should be 16 to 255 ASCII characters without spaces, as from: openssl rand -hex 16")
    return token


def _existing_file(path: Path) -> Path:
    # Path.is_file raises on a very long name, and would show credentials that were pasted in place of one.
    if not os.path.isfile(path):  # noqa: PTH113
        raise ValueError("should name a file that exists")
    return path


def _default_scheme(scheme: str) -> Callable[[str], str]:
    return lambda text: text if "://" in text else f"{scheme}://{text}"


Count = Annotated[int, Field(ge=1, le=_MOST)]
Port = Annotated[int, Field(ge=0, le=65535)]
Seconds = Annotated[float, Field(gt=0, le=_YEAR_SECONDS)]
SecondsOrZero = Annotated[float, Field(ge=0, le=_YEAR_SECONDS)]
Minutes = Annotated[float, Field(gt=0, le=_YEAR_SECONDS // 60)]
Hours = Annotated[float, Field(gt=0, le=_YEAR_SECONDS // 3600)]
MinutesOrZero = Annotated[float, Field(ge=0, le=_YEAR_SECONDS // 60)]
MillisecondsOrZero = Annotated[float, Field(ge=0, le=60_000)]
File = Annotated[Path, AfterValidator(_existing_file)]
Network = Annotated[IPv4Network | IPv6Network, BeforeValidator(_parse_network)]
Networks = Annotated[tuple[Network, ...], BeforeValidator(_split_commas)]
PublicUrl = Annotated[str, AfterValidator(_parse_web_url)]
ServerUrl = Annotated[str, AfterValidator(_default_scheme("http")), AfterValidator(_parse_web_url)]
NatsUrl = Annotated[str, AfterValidator(_default_scheme("nats")), AfterValidator(_parse_nats_url)]
NatsName = Annotated[str, AfterValidator(_check_nats_name)]
PilotName = Annotated[str, Field(min_length=1, max_length=80)]
LogLevel = Literal["debug", "info", "warning", "error"]
LogFormat = Literal["auto", "console", "json"]


class Settings(BaseSettings):
    """A keyword argument wins over `FLEETFIRE_<NAME>`, which wins over the older spelling."""

    model_config = SettingsConfigDict(frozen=True, allow_inf_nan=False, hide_input_in_errors=True)

    # Where a process listens, and what it connects to.

    # Nothing is open to the network until someone asks for that.
    host: Annotated[str, Field(min_length=1)] = "127.0.0.1"
    port: Port = 8080
    # Unset, each command has a port of its own, so that they run side by side.
    ops_port: Port | None = None
    # Out of the repr because an address may hold a password.
    nats: Annotated[tuple[NatsUrl, ...], BeforeValidator(_split_commas)] = Field(default=(), repr=False)
    server: ServerUrl | None = None
    # Unset, a join link has the address at which the host opened the app.
    public_url: PublicUrl | None = None
    # Anyone can send X-Forwarded-For, so nobody's counts until an operator says whose does.
    trusted_proxies: Networks = ()
    unlimited_networks: Networks = ()

    # Limits.

    # A thousand players: what a small host carries with ease.
    max_rooms: Count = 500
    # Room for a school behind one address, yet one address cannot hold every room.
    max_rooms_per_address: Count = 100
    # Awake or asleep. Together they can store about 4 GB.
    max_relaxed_rooms: Count = 20_000
    # A school's games of a week.
    max_relaxed_rooms_per_address: Count = 500
    # Open, being played or kept. The largest stores about 2 MB of replays.
    max_tournaments: Count = 200
    # A school's classes in a week.
    max_tournaments_per_address: Count = 30
    # There are 32^6 codes, so only a broken source of randomness uses these up.
    room_code_attempts: Annotated[int, Field(ge=1, le=10_000)] = 64
    # Sixty pupils behind one address pair up in a minute: 30 rooms, and a look-up and a join for each.
    create_room_permits_per_minute: Count = 30
    connect_permits_per_minute: Count = 120
    # Faster than a person plays. The burst covers a client that catches up after a pause.
    messages_per_second: Annotated[float, Field(gt=0, le=_MOST)] = 10
    message_burst: Count = 20
    # For each gateway. Past this, add a gateway rather than slow everyone on this one.
    max_sockets: Count = 20_000
    # Without it, a gateway that is added under load stays empty until games end.
    balance_sockets: bool = True
    # For each room on each gateway: every event is written to each of them.
    max_spectators: Annotated[int, Field(ge=0, le=_MOST)] = 100

    # Time.

    # Under the 60 s after which common proxies drop a quiet socket.
    keep_alive_seconds: Seconds = 30
    # A client that takes no bytes for this long has stopped reading, and is not merely slow.
    send_timeout_seconds: Seconds = 5
    # Clients answer at once, so this only has to cover a poor network.
    handshake_timeout_seconds: Seconds = 15
    # Reports and reveals are automatic, but a phone may freeze a tab while its owner reads a message.
    read_timeout_seconds: Seconds = 60
    # Time to send a link and for the friend to notice it.
    join_timeout_seconds: Seconds = 600
    # Outlasts a tunnel or a change of network, without keeping the other player waiting for long.
    room_idle_timeout_seconds: Seconds = 120
    # Several times the length of a slow game.
    room_max_lifetime_minutes: Minutes = 60
    # Outlasts a holiday.
    relaxed_wait_hours: Hours = 168
    # The friend may be asleep.
    relaxed_join_hours: Hours = 24
    # Time to download a replay after the game.
    replay_retention_minutes: MinutesOrZero = 60
    # Time to send the link ahead, and to mark the standings afterwards.
    tournament_retention_hours: Hours = 168
    # The sweep is a safety net: timers fire the deadlines.
    reaper_interval_seconds: Seconds = 30
    # After our own outage, clients that are backing off need this long to find their way back.
    recovery_grace_seconds: SecondsOrZero = 20
    # Only a load balancer needs time to notice that a process has turned unready.
    drain_seconds: SecondsOrZero = 0

    # The web app.

    # Longer than the gateway takes to answer 503 when the broker is away.
    http_timeout_seconds: Seconds = 10
    # Together, ten seconds for a v1 host to connect to the room that it has made.
    join_retry_count: Annotated[int, Field(ge=0, le=10_000)] = 20
    join_retry_delay_ms: MillisecondsOrZero = 500

    # The udp and line bridges.

    # All that MAX_ROOMS_PER_ADDRESS lets a bridge hold.
    bridge_max_games: Count = 100
    # A class behind one address, yet one address cannot hold every game.
    bridge_max_games_per_address: Count = 30
    # A udp player places ships by hand within the first turn. The bounds are those of a room's clock.
    bridge_idle_seconds: Annotated[float, Field(ge=1, le=3600)] = 600
    # Unset, udp players meet each other.
    udp_ai: Annotated[Level, BeforeValidator(_lower)] | None = None

    # The AI.

    # Lets a person see their own shot land before the answer comes.
    ai_move_delay_ms: MillisecondsOrZero = 600
    # Shorter than the move delay, so that a player does not notice the thinking.
    ai_decision_budget_ms: Annotated[float, Field(gt=0, le=60_000)] = 250
    ai_seed: int | None = None
    # For each replica. Each seat is a socket; further ones wait in the queue for a replica with room.
    ai_max_seats: Count = 2_000

    # The xl bridge.

    # Unset, the AI plays.
    xl_user_id: PilotName | None = None
    xl_full_name: PilotName | None = None
    xl_level: Annotated[Level, BeforeValidator(_lower)] = "hard"
    # Strangers say where to call them, so unset means loopback alone.
    xl_allow_peer: Networks | None = None
    xl_advertise: Annotated[str, AfterValidator(_parse_host_and_port)] | None = None
    # Within the rooms that one address may open in a minute.
    xl_max_games: Count = 20
    # A peer answers without asking its player.
    xl_call_seconds: Seconds = 10
    # A peer's player may be a person, and nothing tells us when one walks away.
    xl_turn_seconds: Seconds = 600

    # The console.

    # Unset, there is no console.
    admin_token: Annotated[SecretStr, AfterValidator(_check_admin_token)] | None = None
    # Apart from PORT, so that an environment which the services share never puts it on the players' port.
    console_port: Port = 8090
    # Through which `fleetfire admin` reaches a server that has no NATS.
    console: ServerUrl | None = None

    # The store.

    # Of `serve` without NATS. Unset, it is a folder for each port in the user's data folder.
    data: Path | None = None
    memory: bool = False
    # Unset, the bound is the disk's free space, or NATS's own limit.
    store_max_mb: Annotated[float, Field(ge=1, le=_MOST)] | None = None

    # NATS.

    # All that a single server can hold. JetStream allows five at most.
    stream_replicas: Annotated[int, Field(ge=1, le=5)] = 1
    # Begins the name of every stream and subject. Changing it leaves the stored rooms behind.
    nats_prefix: NatsName = "fleetfire"
    nats_domain: NatsName | None = None
    nats_tls_first: bool = False
    nats_user: SecretStr | None = None
    nats_password: SecretStr | None = None
    nats_token: SecretStr | None = None
    nats_credentials_file: File | None = None
    nats_ca_file: File | None = None
    nats_cert_file: File | None = None
    nats_key_file: File | None = None

    # Logs.

    log_level: Annotated[LogLevel, BeforeValidator(_lower)] = "info"
    # Readable on a terminal, and JSON for whatever collects logs.
    log_format: Annotated[LogFormat, BeforeValidator(_lower)] = "auto"

    @property
    def store_max_bytes(self) -> int | None:
        return None if self.store_max_mb is None else round(self.store_max_mb * 2**20)

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        values = {field: os.environ[name].strip() for field, name in variables_in_use().items()}
        return init_settings, InitSettingsSource(settings_cls, values)


def spellings(field: str) -> tuple[str, ...]:
    """The variables that set a field, the winning one first."""
    name = f"FLEETFIRE_{field.upper()}"
    return (name, f"Battleship__{to_pascal(field)}") if field in LEGACY_FIELDS else (name,)


def variables_in_use() -> dict[str, str]:
    """For each field that the environment sets, the variable that does it, as its author spelt it."""
    present = {
        name.upper(): name
        # Reversed, so that an upper-case name wins over the same name in lower case.
        for name, value in sorted(os.environ.items(), reverse=True)
        if value.strip() and not (name.endswith("_PORT") and _SERVICE_LINK.match(value))
    }
    return {
        field: present[name.upper()]
        for field in Settings.model_fields
        for name in reversed(spellings(field))
        if name.upper() in present
    }
