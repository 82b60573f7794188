"""Credentials and TLS. Files are read for each connection, so a renewed one needs no restart."""

import re
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nkeys  # type: ignore[import-untyped]
from nats.aio.client import RawCredentials

from fleetfire.server.broker.interface import Misconfigured

_JWT = re.compile(r"BEGIN NATS USER JWT-+\s+([\w.=-]+)")
_SEED = re.compile(r"BEGIN USER NKEY SEED-+\s+(\w+)")


@dataclass(frozen=True)
class NatsAccess:
    """How to be let in. A user or token given here wins over one in a server's URL."""

    user: str | None = field(default=None, repr=False)
    password: str | None = field(default=None, repr=False)
    token: str | None = field(default=None, repr=False)
    credentials_file: str | Path | None = None
    ca_file: str | Path | None = None
    cert_file: str | Path | None = None
    key_file: str | Path | None = None
    # Start TLS before the server's greeting, for a server with `handshake_first`.
    tls_first: bool = False


def client_options(access: NatsAccess) -> dict[str, Any]:
    """The arguments with which nats-py connects this way."""
    if bool(access.user) != bool(access.password):
        raise Misconfigured("A NATS user and password go together: set both, or neither.")
    if access.key_file and not access.cert_file:
        raise Misconfigured("A NATS key file needs its certificate file: set both, or neither.")
    wants_tls = access.ca_file or access.cert_file or access.tls_first
    return {
        "user": access.user or None,
        "password": access.password or None,
        "token": access.token or None,
        "user_credentials": _credentials(Path(access.credentials_file)) if access.credentials_file else None,
        "tls": _tls_context(access) if wants_tls else None,
        "tls_handshake_first": access.tls_first,
    }


def _credentials(path: Path) -> RawCredentials:
    """nats-py loops for ever on a file that has no JWT, and trips over CRLF, so it gets a clean copy."""
    try:
        text = path.read_text(encoding="ascii", errors="replace")
    except OSError as error:
        # The path is left out: it may be the credentials themselves, pasted into the wrong setting.
        raise Misconfigured(
            f"Cannot read the NATS credentials file ({error.strerror}): check its path."
        ) from None
    jwt, seed = _JWT.search(text), _SEED.search(text)
    if not (jwt and seed and _is_seed(seed[1])):
        raise Misconfigured(f"{path} is not a NATS credentials file: give the user's .creds file.")
    return RawCredentials(f"BEGIN NATS USER JWT\n{jwt[1]}\nBEGIN USER NKEY SEED\n{seed[1]}\n")


def _is_seed(text: str) -> bool:
    try:
        nkeys.from_seed(bytearray(text.encode()))
    except Exception:  # It raises its own errors, base32's and PyNaCl's.
        return False
    return True


def _tls_context(access: NatsAccess) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=access.ca_file or None)
    except OSError as error:
        raise Misconfigured(
            f"Cannot load the NATS CA file ({_reason(error)}): give the path of a PEM certificate."
        ) from None
    if access.cert_file:
        try:
            # Without a password, OpenSSL would ask for one on the terminal.
            context.load_cert_chain(access.cert_file, access.key_file or None, password="")
        except OSError as error:
            raise Misconfigured(
                f"Cannot load the NATS certificate and key files ({_reason(error)}): "
                "give the paths of a PEM certificate and its unencrypted key."
            ) from None
    return context


def _reason(error: OSError) -> str | None:
    return "wrong contents" if isinstance(error, ssl.SSLError) else error.strerror
