"""The sub-path, which holds for every request, HTTP or WebSocket."""

from urllib.parse import urlsplit

from fleetfire.settings import Settings


def sub_path(settings: Settings) -> str:
    """Empty, or such as `/play`."""
    return urlsplit(settings.public_url or "").path


def without_sub_path(path: str, prefix: str) -> str:
    """Some proxies strip the sub-path and some pass it on. Both work."""
    if prefix and (path == prefix or path.startswith(prefix + "/")):
        return path.removeprefix(prefix) or "/"
    return path
