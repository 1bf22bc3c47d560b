"""Setting the chat up, and what `serve` and `doctor` say of it."""

import asyncio
from pathlib import Path

import pytest
import yaml

from adapters.app.serve import serve
from adapters.channels import web
from adapters.settings import SettingError, Settings, read_settings
from bot.reading.commands import SmallTalk
from bot.reading.plain_talk import shortcut

SECRET = "s" * 32


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("OWED_WEB_SECRET", "short"),
        ("OWED_WEB_ORIGINS", "*"),
        ("OWED_WEB_ORIGINS", "https://*.example.com"),
        ("OWED_WEB_ORIGINS", "example.com"),
        ("OWED_WEB_ORIGINS", "https://example.com/shop"),
        ("OWED_WEB_ORIGINS", "https://example.com;script-src"),
        ("OWED_WEB_PROXIES", "proxy.example.com"),
        ("OWED_WEB_PROXIES", "0.0.0.0/0"),
        ("OWED_WEB_COLOUR", "red;}"),
    ],
)
def test_a_wrong_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(SettingError, match=name):
        read_settings()


def test_origins_are_as_a_browser_writes_them():
    settings = Settings(
        owed_web_origins="HTTPS://Shop.Example:443/, http://localhost:8080 https://żółw.example"
    )
    assert settings.owed_web_origins == {
        "https://shop.example",
        "http://localhost:8080",
        "https://xn--w-uga1v8h.example",
    }


async def test_serve_refuses_the_chat_with_no_desk_or_no_secret(shop):
    with pytest.raises(SettingError, match="there is no desk"):
        await serve("retail", Settings())
    with pytest.raises(SettingError, match="OWED_WEB_SECRET is not set"):
        await serve("retail", shop.settings().model_copy(update={"owed_web_secret": None}), ["web"])


@pytest.mark.parametrize(
    ("given", "trouble"),
    [
        ({}, []),
        ({"owed_web_port": 3000}, ["OWED_WEB_PORT"]),
        ({"owed_web_origins": ""}, ["OWED_WEB_ORIGINS"]),
        ({"owed_web_origins": "http://shop.example, http://localhost:8080"}, ["https"]),
        ({"owed_web_proxies": ""}, ["OWED_WEB_PROXIES"]),
        ({"owed_link_secret": SECRET}, ["of its own"]),
    ],
)
async def test_the_doctor_says_what_to_mend(given, trouble):
    sound = {"owed_web_secret": SECRET, "owed_web_origins": "https://shop.example", "owed_web_proxies": "::1"}
    fixes = [
        each.fix async for each in web.CHANNEL.diagnose(Settings(**sound | given)) if each.status != "ok"
    ]
    assert len(fixes) == len(trouble)
    assert all(each in fix for each, fix in zip(trouble, fixes, strict=True))


def test_each_language_has_every_word_and_a_first_button_that_needs_no_reader():
    words = yaml.safe_load((Path(web.__file__).with_name("static") / "words.yaml").read_text("utf-8"))
    for language, each in words.items():
        assert each.keys() == words["en"].keys()
        found = shortcut(each["help"])
        assert found.command == SmallTalk("help")
        assert (found.language or "en") == language


async def test_a_malformed_request_is_not_quoted_in_the_log(shop, caplog):
    await shop.start()
    reader, writer = await asyncio.open_connection("127.0.0.1", shop.env["OWED_WEB_PORT"])
    writer.write(b"GET /chat HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer my-token\x00\r\n\r\n")
    assert b" 400 " in await reader.readline()
    writer.close()
    assert "my-token" not in caplog.text
