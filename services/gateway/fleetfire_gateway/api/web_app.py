"""The built web app, held in memory. No path that a client names ever reaches the file system."""

import gzip
import hashlib
import html
import mimetypes
from pathlib import Path
from typing import NamedTuple

import structlog
from fastapi import Request, Response
from starlette.exceptions import HTTPException

log = structlog.get_logger(__name__)

STATIC = Path(__file__).parent.parent / "static"

# The system's own table may lack these or have them wrong, and `nosniff` makes browsers insist.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".webmanifest": "application/manifest+json"}


class _File(NamedTuple):
    plain: bytes
    gzipped: bytes
    media_type: str
    etag: str


class WebApp:
    def __init__(self, sub_path: str, folder: Path = STATIC) -> None:
        self._files: dict[str, _File] = {}
        for path in filter(Path.is_file, folder.rglob("*")):
            name, content = "/" + path.relative_to(folder).as_posix(), path.read_bytes()
            if name == "/index.html":
                content = content.replace(
                    b'<base href="/">', f'<base href="{html.escape(sub_path)}/">'.encode()
                )
            media_type = _MEDIA_TYPES.get(path.suffix) or mimetypes.guess_type(name)[0] or "text/plain"
            etag = f'W/"{hashlib.sha256(content).hexdigest()[:16]}"'
            self._files[name] = _File(content, gzip.compress(content, mtime=0), media_type, etag)
        if "/index.html" not in self._files:
            log.warning("the web app has not been built, so only the API is served; `make run` builds it")

    def respond(self, request: Request) -> Response:
        path: str = request.scope["path"]
        file = self._files.get(path) or (self._files.get("/index.html") if _is_a_screen(path) else None)
        # What is under assets/ has its hash in its name.
        is_hashed = path.startswith("/assets/")
        if file is None:
            # A gateway of another release may have it, so no cache on the way must remember this answer.
            raise HTTPException(404, headers={"Cache-Control": "no-store"} if is_hashed else None)
        if request.method not in ("GET", "HEAD"):
            raise HTTPException(405, headers={"Allow": "GET, HEAD"})
        caching = "public, max-age=31536000, immutable" if is_hashed else "no-cache"
        headers = {"Cache-Control": caching, "ETag": file.etag, "Vary": "Accept-Encoding"}
        if file.etag in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=headers)
        if "gzip" in request.headers.get("accept-encoding", "") and len(file.gzipped) < len(file.plain):
            return Response(file.gzipped, 200, headers | {"Content-Encoding": "gzip"}, file.media_type)
        return Response(file.plain, 200, headers, file.media_type)


def _is_a_screen(path: str) -> bool:
    """The app routes these itself. The ops port's paths are among the rest, so a wrong probe fails."""
    section = path.split("/")[1] if path.startswith("/") else "api"
    if section in ("api", "ws", "assets", "metrics", "healthz", "readyz"):
        return False
    # A link that ended a sentence may have kept its full stop.
    return "." not in section
