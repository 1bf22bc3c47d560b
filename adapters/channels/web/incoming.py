"""What a browser sends, read within limits on size and time."""

import asyncio
from typing import Annotated, NamedTuple, TypeVar

from aiohttp import web
from pydantic import BaseModel, Field, ValidationError

from adapters.channels.web.failures import Refused
from bot.reading.shortcuts import MAX_LENGTH
from bot.replies.posts import MAX_BUTTONS

MAX_BODY = 32 * 1024
READING_SECONDS = 100

Id = Annotated[str, Field(pattern=r"^[A-Za-z0-9-]{1,40}$")]
Shape = TypeVar("Shape", bound=BaseModel)


class Visitor(NamedTuple):
    person: str
    address: str


class Written(BaseModel):
    """Either `text`, or the `picks` among the buttons of a `post`."""

    id: Id
    """The browser's, and the same on every attempt."""
    text: str = Field(default="", max_length=MAX_LENGTH)
    seen: str = Field(default="", pattern=r"^[A-Za-z0-9]{0,80}$")
    post: Id | None = None
    picks: list[str] = Field(default=[], max_length=MAX_BUTTONS)


class Upload(BaseModel):
    id: Id
    name: str = Field(min_length=1)


class SignIn(BaseModel):
    code: str = Field(pattern=r"(?i)^link-[0-9a-f-]{1,500}$")


class Poll(BaseModel):
    """What the page already has. Without `wait`, the answer comes at once."""

    after: int = Field(default=0, ge=0, lt=2**53)
    typing: bool = False
    revision: int = 0
    wait: bool = False


def checked(shape: type[Shape], given: bytes | dict[str, str]) -> Shape:
    try:
        return shape.model_validate_json(given) if isinstance(given, bytes) else shape.model_validate(given)
    except ValidationError as error:
        mistake = error.errors()[0]
        raise Refused(400, f"{'.'.join(map(str, mistake['loc'])) or 'the body'}: {mistake['msg']}") from None


async def body_of(request: web.Request, most: int = MAX_BODY) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(READING_SECONDS):
            async for chunk in request.content.iter_any():
                body += chunk
                if len(body) > most:
                    raise Refused(413, f"the body can have {most:,} bytes at most")
    except (OSError, web.RequestPayloadError):
        raise Refused(408, "the body did not arrive whole") from None
    return bytes(body)
