"""Visitors' files, which wait in Redis for the desk, and agents', which a visitor can only download."""

from aiohttp import web

from adapters.channels.web.failures import Refused, calling_redis
from adapters.channels.web.incoming import Upload
from adapters.redis.history import History
from bot.messages import Attachment
from bot.ports import Undeliverable


async def keep(history: History, person: str, upload: Upload, data: bytes) -> Attachment:
    # A post's id has no colon, so a visitor can neither replace an agent's file nor fetch their own back.
    name = f"sent:{upload.id}"
    await history.add_file(person, name, data)
    shown = "".join(each if each.isprintable() and each not in "/\\" else "_" for each in upload.name)
    return Attachment(shown, f"{person}/{name}", len(data))


async def download(history: History, file: Attachment) -> bytes:
    person, _, name = file.url.partition("/")
    with calling_redis():
        data = await history.file(person, name)
    if data is None:
        raise Undeliverable("the file has expired or been erased")
    return data


async def as_download(history: History, person: str, post_id: str) -> web.Response:
    """Whatever it holds, no browser takes it for a page."""
    if (data := await history.file(person, post_id)) is None:
        raise Refused(404, "there is no such file, or it has expired")
    headers = {"Content-Disposition": "attachment"}
    return web.Response(body=data, content_type="application/octet-stream", headers=headers)
