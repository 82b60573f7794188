"""What holds for every request, HTTP or WebSocket: the sub-path and the security headers."""

from urllib.parse import urlsplit

from fleetfire.settings import Settings

SECURITY_HEADERS = (
    (
        "Content-Security-Policy",
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'self'; "
        "form-action 'self'; frame-ancestors 'none'",
    ),
    ("X-Content-Type-Options", "nosniff"),
    ("X-Frame-Options", "DENY"),
    ("Referrer-Policy", "no-referrer"),
)


def sub_path(settings: Settings) -> str:
    """Empty, or such as `/play`."""
    return urlsplit(settings.public_url or "").path


def without_sub_path(path: str, prefix: str) -> str:
    """Some proxies strip the sub-path and some pass it on. Both work."""
    if prefix and (path == prefix or path.startswith(prefix + "/")):
        return path.removeprefix(prefix) or "/"
    return path
