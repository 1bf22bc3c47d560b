"""Reading an HTTP answer of unknown size."""

from aiohttp import ClientResponse


async def limited(response: ClientResponse, most: int, too_large: Exception) -> bytes:
    body = bytearray()
    async for chunk in response.content.iter_any():
        body += chunk
        if len(body) > most:
            raise too_large
    return bytes(body)
