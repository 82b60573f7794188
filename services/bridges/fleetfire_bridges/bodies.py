"""The bodies of requests and replies, which strangers write."""

from collections.abc import AsyncIterable


async def read_at_most(limit: int, chunks: AsyncIterable[bytes]) -> bytes | None:
    """None as soon as there are more bytes than that."""
    body = b""
    async for chunk in chunks:
        body += chunk
        if len(body) > limit:
            return None
    return body
