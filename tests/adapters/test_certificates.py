"""Every outside service is one loopback server, whose certificate only `.env` can vouch for."""

import asyncio
import shutil
import ssl
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from discord.gateway import DiscordWebSocket
from discord.http import Route
from yarl import URL

from adapters.app.doctor import examine
from adapters.channels.desk.board import fetch
from adapters.channels.slack.client import Client, open_session
from adapters.channels.slack.socket import Socket
from adapters.settings import read_settings
from adapters.webhook.endpoint import Endpoint
from adapters.webhook.signing import Signer
from bot.messages import Attachment
from bot.ports import SendLater, Undeliverable
from tests.fakes.redis_server import need

SELF_SIGNED = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem "
    "-out ours.pem -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
)


@pytest.mark.parametrize("is_vouched_for", [True, False])
async def test_ssl_cert_file_in_dot_env_holds_for_every_service(me, monkeypatch, is_vouched_for):
    need(shutil.which("openssl"), "openssl")
    await asyncio.to_thread(subprocess.run, SELF_SIGNED.split(), capture_output=True, check=True)
    tls, reached = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), set()
    tls.load_cert_chain("ours.pem", "key.pem")

    async def note(request):
        reached.add(request.match_info["service"])
        return web.Response(status=403)

    app = web.Application()
    app.router.add_route("*", "/{service}/{rest:.*}", note)
    server = TestServer(app, host="127.0.0.1")
    await server.start_server(ssl=tls)
    here = f"127.0.0.1:{server.port}"
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    # Signing in changes both for the whole process.
    monkeypatch.setattr(Route, "BASE", Route.BASE)
    monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", DiscordWebSocket.DEFAULT_GATEWAY)
    Path(".env").write_text(
        f"SSL_CERT_FILE={Path('ours.pem').resolve() if is_vouched_for else ''}\n"
        f"OWED_MODEL=fake\nOPENAI_BASE_URL=https://{here}/model/v1\nOWED_LOCAL_MODEL=none\n"
        f"OWED_RECORDS=https://{here}/records/{{reference}}\n"
        f"SLACK_BOT_TOKEN=xoxb-1\nSLACK_APP_TOKEN=xapp-1\nOWED_SLACK_API_URL=https://{here}/slack/\n"
        f"DISCORD_TOKEN=a.b.c\nOWED_DISCORD_API_URL=https://{here}/discord/api\n"
        f"OWED_DISCORD_GATEWAY_URL=wss://{here}/discord/gateway\n"
    )
    try:
        async for _ in examine("shop", read_settings()):
            pass
        with suppress(SendLater, Undeliverable):
            await fetch(Attachment("a.png", f"https://{here}/files/a"), {URL(f"https://{here}")}, {}, None)
        async with open_session() as session:
            settings = read_settings()
            socket = Socket(None, Client(settings, session), f"wss://{here}/socket/a", 60)
            with pytest.raises(SendLater):
                await socket.open()
            endpoint = Endpoint(session, f"https://{here}/webhook/a", Signer((), "OWED_WEBHOOK"))
            await endpoint.post("1", "commitment.requested", me.now, {})
    finally:
        await server.close()
    every = {"model", "records", "slack", "socket", "discord", "files", "webhook"}
    assert reached == (every if is_vouched_for else set())
