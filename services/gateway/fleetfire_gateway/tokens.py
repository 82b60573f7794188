"""A seat's token. Only its hash goes to the rooms service."""

import hashlib
import secrets


def mint_token() -> str:
    return secrets.token_urlsafe(24)


def hash_token(token: str) -> str:
    # 128 bits: as hard to guess as need be, and it is stored with every move.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()[:32]
