"""A seat's token. Only its hash goes to the rooms service."""

import base64
import hashlib
import hmac
import secrets


def mint_token() -> str:
    return secrets.token_urlsafe(24)


def token_for(key: str | None, purpose: str) -> str:
    """Any gateway works out the same token from a request's key, so none has to be stored."""
    if key is None:
        return mint_token()
    return base64.urlsafe_b64encode(hmac.digest(key.encode(), purpose.encode(), "sha256")[:24]).decode()


def hash_token(token: str) -> str:
    # 128 bits: as hard to guess as need be, and it is stored with every move.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()[:32]
