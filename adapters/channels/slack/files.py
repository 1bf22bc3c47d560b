"""Files: where each is, fetching it, and putting its copy in a conversation."""

from dataclasses import replace

import structlog
from aiohttp import ClientError, ClientSession, ClientTimeout
from yarl import URL

from adapters.certificates import tls_context
from adapters.channels.desk.board import FILE_SECONDS, fetch
from adapters.channels.slack.client import Client, Json
from adapters.channels.slack.failures import call
from adapters.reasons import reason_of
from bot.messages import Attachment, Message
from bot.ports import SendLater, Undeliverable

_FILES = URL("https://files.slack.com")
_BY_ID = "slack-file:"
"""Stands for the address of a file of which Slack has given only the id, as it does in Slack Connect."""

log = structlog.get_logger()


def attachment(file: Json) -> Attachment:
    url = file.get("url_private") or f"{_BY_ID}{file.get('id')}"
    return Attachment(file.get("name") or "file", url, file.get("size") or 0)


async def with_files_described(client: Client, message: Message) -> Message:
    """A failure does not hold the message up, since `download` asks again."""
    files = []
    for file in message.files:
        try:
            files.append(await _described(client, file))
        except (SendLater, Undeliverable) as error:
            log.warning("slack file not described", id=message.id, reason=str(error))
            files += message.files[len(files) :]
            break
    return replace(message, files=tuple(files))


async def download(client: Client, file: Attachment) -> bytes:
    try:
        file = await _described(client, file)
        origins = {_FILES, URL(client.base_url).origin()}
        proxy = next(
            (client.proxy_for(str(each)) for each in origins if file.url.startswith(str(each))), None
        )
        return await fetch(file, origins, {"Authorization": f"Bearer {client.token}"}, proxy)
    except (SendLater, Undeliverable) as error:
        log.warning("slack file not fetched", reason=str(error))
        raise


async def upload(client: Client, channel: str, thread: str, name: str, data: bytes) -> None:
    """The SDK's `files_upload_v2` would send the bytes through the API's proxy, and hide why that failed."""
    await share(client, await stage(client, name, data), name, channel, thread)


async def stage(client: Client, name: str, data: bytes) -> str:
    """Returns the id of a file that nobody can see yet."""
    place = await call(client.files_getUploadURLExternal(filename=name, length=len(data)))
    url = place["upload_url"]
    try:
        async with (
            ClientSession(timeout=ClientTimeout(FILE_SECONDS), raise_for_status=True) as session,
            session.post(url, data=data, proxy=client.proxy_for(url), ssl=tls_context()),
        ):
            pass
    except (ClientError, OSError) as error:
        raise SendLater(f"Slack: {reason_of(error)}") from None
    return str(place["file_id"])


async def share(client: Client, file: str, name: str, channel: str, thread: str | None) -> None:
    files: list[dict[str, str | None]] = [{"id": file, "title": name}]
    await call(client.files_completeUploadExternal(files=files, channel_id=channel, thread_ts=thread))


async def _described(client: Client, file: Attachment) -> Attachment:
    if not file.url.startswith(_BY_ID):
        return file
    found = attachment((await call(client.files_info(file=file.url.removeprefix(_BY_ID))))["file"])
    if found.url.startswith(_BY_ID):
        raise Undeliverable("Slack gives no address for it")
    return found
