"""The page, its script and style, and the widget, each with the company's name and colour."""

import hashlib
import json
import re
from functools import partial
from pathlib import Path

import yaml
from aiohttp import web
from jinja2 import Environment, StrictUndefined

from adapters.settings import Settings
from bot.messages import MAX_FILE
from bot.reading.shortcuts import MAX_LENGTH

_STATIC = Path(__file__).with_name("static")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; require-trusted-types-for 'script'; frame-ancestors 'self'"
)


class Pages:
    def __init__(self, settings: Settings) -> None:
        origins, colour = sorted(settings.owed_web_origins), settings.owed_web_colour
        words = yaml.safe_load(_source("words.yaml"))
        page = Environment(autoescape=True, undefined=StrictUndefined).from_string(_source("chat.html"))
        given = {"name": settings.owed_web_name, "max_text": MAX_LENGTH, "max_file": MAX_FILE}
        self._pages = {
            language: page.render(given, language=language, words=each) for language, each in words.items()
        }
        labels = {language: [each["open"], each["unread"]] for language, each in words.items()}
        widget = {"origins": origins, "colour": colour, "ink": ink_on(colour), "labels": labels}
        self._widget = _source("widget.js").replace("SETTINGS", json.dumps(widget), 1)
        self._style = f":root{{--brand:{colour};--on-brand:{ink_on(colour)}}}\n{_source('chat.css')}"
        self._headers = {
            "Cache-Control": "no-cache",
            "Content-Security-Policy": " ".join([_POLICY, *origins]),
            "Referrer-Policy": "no-referrer",
            "X-Content-Type-Options": "nosniff",
        }

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/chat", self._page),
            web.get("/chat/chat.css", partial(self._file, self._style, "text/css")),
            web.get("/chat/chat.js", partial(self._file, _source("chat.js"), "text/javascript")),
            web.get("/widget.js", partial(self._file, self._widget, "text/javascript")),
        ]

    async def _page(self, request: web.Request) -> web.Response:
        """In the site's language, or else the browser's."""
        wanted = f"{request.query.get('lang', '')},{request.headers.get('Accept-Language', '')}"
        languages = (each.strip()[:2].lower() for each in wanted.split(","))
        language = next((each for each in languages if each in self._pages), "en")
        response = await self._file(self._pages[language], "text/html", request)
        response.headers["Vary"] = "Accept-Language"
        return response

    async def _file(self, text: str, kind: str, request: web.Request) -> web.Response:
        headers = self._headers | {"ETag": f'"{hashlib.sha256(text.encode()).hexdigest()[:16]}"'}
        if request.headers.get("If-None-Match") == headers["ETag"]:
            return web.Response(status=304, headers=headers)
        return web.Response(text=text, content_type=kind, headers=headers)


def ink_on(colour: str) -> str:
    """Black or white, whichever stands out more. By WCAG's measure, that one always passes 4.5 to 1."""
    channels = (each / 255 for each in bytes.fromhex(colour[1:]))
    red, green, blue = (
        each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in channels
    )
    return "#000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 else "#fff"


def _source(name: str) -> str:
    """A script, style or page comes without its indents and lines of comment, which no browser needs."""
    text = (_STATIC / name).read_text("utf-8")
    return text if name.endswith(".yaml") else re.sub(r"(?m)^ *(//.*|/\*.*\*/)?\n|^ +", "", text)
