"""A loopback Slack: the Web API, Socket Mode and signed HTTP deliveries.

    async with FakeSlack() as slack:
        ...                                 # start the bot with the variables in `slack.env`
        await slack.connected()
        await slack.dm("U1", "hello")
        menu = await slack.next_post()
        await slack.press("U1", menu, "Refund")    # after `tick`, if it has checkboxes

The app is installed from `slack-manifest.yaml`: it has those scopes and gets those events, no others.
A channel's id gives its kind: C is public, G private, M a group DM, and D + a user's id that user's DM.
"""

import asyncio
import hashlib
import hmac
import html
import json
import re
import time
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlencode
from uuid import uuid4

from aiohttp import ClientError, ClientSession, WSMsgType, web
from ruamel.yaml import YAML

TEAM = "T1"
BOT_USER = "UOWED"
BOT_ID = "BOWED"
CHANNEL = "C1"
BOT_TOKEN = "xoxb-loopback"
APP_TOKEN = "xapp-loopback"
SIGNING_SECRET = "loopback-signing-secret"

MANIFEST = YAML(typ="safe").load(Path(__file__).parents[2] / "slack-manifest.yaml")
# By the first letter of a channel's id: its `channel_type`, and its name in scopes and subscriptions.
KINDS = {"C": ("channel", "channels"), "G": ("group", "groups"), "M": ("mpim", "mpim"), "D": ("im", "im")}
LISTED_AS = {"C": "public_channel", "G": "private_channel", "M": "mpim", "D": "im"}
METHOD_SCOPES = {
    "apps.connections.open": None,
    "auth.test": None,
    "chat.postEphemeral": "chat:write",
    "chat.postMessage": "chat:write",
    "chat.update": "chat:write",
    "files.completeUploadExternal": "files:write",
    "files.getUploadURLExternal": "files:write",
    "files.info": "files:read",
    "usergroups.users.list": "usergroups:read",
    "users.info": "users:read",
    "conversations.history": "{kind}:history",
    "conversations.list": "{kind}:read",
    "users.conversations": "{kind}:read",
    "conversations.open": "im:write",
    "conversations.replies": "{kind}:history",
    "reactions.add": "reactions:write",
    "reactions.remove": "reactions:write",
}
# Calls a minute, by each method's tier. Any other is allowed 100.
PER_MINUTE = {"conversations.list": 20, "reactions.remove": 20, "usergroups.users.list": 20} | dict.fromkeys(
    ["apps.connections.open", "chat.update", "reactions.add", "users.conversations"]
    + [f"conversations.{each}" for each in ("history", "open", "replies")],
    50,
)
LIFECYCLE = ("app_uninstalled", "tokens_revoked")


@dataclass
class Written:
    """What a user wrote or pressed."""

    channel: str
    ts: str
    thread: str | None
    event: dict
    acked: bool = False


@dataclass
class BotPost:
    channel: str
    ts: str
    thread: str | None
    arguments: dict
    only_for: str | None = None
    """The one user who sees it, if it is ephemeral."""
    file: tuple[str, bytes] | None = None
    ticked: dict = field(default_factory=lambda: defaultdict(list))
    """By user, the options that they have ticked, in the order that they did."""

    @property
    def pings(self):
        """The ids that it notifies. Its `text` is parsed too."""
        blocks = [each for each in self.arguments.get("blocks", []) if each["type"] == "rich_text"]
        elements = [each for block in blocks for section in block["elements"] for each in section["elements"]]
        named = {each.get("user_id") or each.get("usergroup_id") or each.get("range") for each in elements}
        return named - {None} | set(re.findall(r"<[@!]([^>|]+)", self.arguments["text"]))

    @property
    def text(self):
        """As a reader sees it."""
        if "blocks" not in self.arguments:
            return html.unescape(self.arguments["text"])
        return "\n".join(_shown(block) for block in self.arguments["blocks"] if block["type"] != "actions")

    @property
    def links(self):
        """What can be clicked, as (what is shown, where it leads)."""
        blocks = [each for each in self.arguments.get("blocks", []) if each["type"] == "rich_text"]
        elements = [each for block in blocks for section in block["elements"] for each in section["elements"]]
        return [(each.get("text", each["url"]), each["url"]) for each in elements if each["type"] == "link"]

    @property
    def unfurled(self):
        return bool(self.links) and (
            self.arguments.get("unfurl_links"),
            self.arguments.get("unfurl_media"),
        ) != (False, False)

    @property
    def buttons(self):
        """Values by label."""
        return {_label(button): button.get("value") for _, button in _elements(self.arguments, "button")}

    @property
    def options(self):
        """The labels of its checkboxes."""
        return [
            _label(each) for _, group in _elements(self.arguments, "checkboxes") for each in group["options"]
        ]


@dataclass
class _Socket:
    websocket: web.WebSocketResponse
    transport: asyncio.Transport
    delivers: bool = True
    pongs: bool = True


@dataclass
class _Delivery:
    kind: str
    payload: dict
    attempt: int = 0
    acked: asyncio.Event = field(default_factory=asyncio.Event)


class _Refusal(Exception):
    """Slack's `ok: false`, with its code."""


class FakeSlack:
    def __init__(self):
        self.posts = []
        """Every post that someone can see, oldest first."""
        self.calls = []
        """The name of each Web API method called."""
        self.reactions = set()
        """The bot's, as (channel, ts, emoji)."""
        self.closed_dms = set()
        """Users whom the bot may not write to."""
        self.scopes = set(MANIFEST["oauth_config"]["scopes"]["bot"])
        self.connections = 0
        """How many sockets have been opened so far."""
        self.request_url = None
        """Set it to the bot's /slack/events to deliver by signed HTTP instead of by socket."""
        self.delivers = True
        """Clear it to have events go astray, with no sign of it on the bot's side."""
        self.ack_timeout = 3
        self.page_size = 15
        self.groups = {}
        """Each user group's members."""
        self.unreachable = set()
        """Channels that the bot is not in."""
        self.limits = None
        """Set it to `Limits` to have calls refused that come too fast."""
        self.file_seconds = 0
        """How long a download or an upload takes."""
        self.looks_before_a_share = 0
        """Slack shows a file some time after it has taken it: here, after so many calls of `files.info`."""
        self.bots = {BOT_USER}
        """The users that belong to apps."""
        self.refused = {}
        """For a token that Slack no longer takes, its error code."""
        self.busy_channels = {}
        """For a channel in which every post gets 429, its Retry-After."""
        self.socket_mode = True
        self.file_host = self.socket_host = "127.0.0.1"
        """Slack's files and sockets are on other hosts than its API."""
        self._files = {}
        self._sharing = {}
        self._deleted = set()
        self._history = defaultdict(list)
        self._faults = defaultdict(deque)
        self._sockets = []
        self._tickets = set()
        self._envelopes = {}
        self._missed = []
        self._echoes = set()
        self._posts_read = 0
        self._microseconds = 0

    async def __aenter__(self):
        app = web.Application(client_max_size=20 << 20)
        app.add_routes([web.route("*", "/api/{method}", self._api), web.get("/link/{ticket}", self._link)])
        app.add_routes([web.get("/files/{id}", self._download), web.post("/files/{id}", self._upload)])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]
        self._address = f"127.0.0.1:{self.port}"
        self._http = ClientSession()
        return self

    async def __aexit__(self, *_):
        for echo in self._echoes:
            echo.cancel()
        await asyncio.gather(*self._echoes, return_exceptions=True)
        self.drop_sockets()
        await self._http.close()
        await self._runner.cleanup()

    # Pointing a bot at it

    @property
    def env(self):
        """For Socket Mode."""
        return self._env | {"SLACK_APP_TOKEN": APP_TOKEN}

    @property
    def http_env(self):
        """For signed HTTP, together with `request_url`."""
        return self._env | {"SLACK_SIGNING_SECRET": SIGNING_SECRET}

    @property
    def _env(self):
        direct = dict.fromkeys(["NO_PROXY", "no_proxy"], "127.0.0.1")
        return direct | {"SLACK_BOT_TOKEN": BOT_TOKEN, "OWED_SLACK_API_URL": f"http://{self._address}/api/"}

    # Waiting

    async def until(self, condition, within=60):
        async with asyncio.timeout(within):
            while not condition():  # noqa: ASYNC110 - the condition may be about anything
                await asyncio.sleep(0.002)

    async def connected(self, count=1, within=60):
        """Wait until `count` sockets have been opened in all, and one is open."""
        await self.until(lambda: self.connections >= count and self._sockets, within)

    async def next_post(self, within=60):
        """The oldest post that this method has not yet returned."""
        await self.until(lambda: len(self.posts) > self._posts_read, within)
        self._posts_read += 1
        return self.posts[self._posts_read - 1]

    # What users do. Each waits for the bot's acknowledgement, for `ack_timeout` at most.

    async def say(self, user, text, *, channel=CHANNEL, thread=None, **fields):
        """`text` is in Slack's markup. `fields` are added to the event."""
        event = {"type": "message", "user": user, "text": text, "ts": self._tick(), "team": TEAM} | fields
        if thread:
            event["thread_ts"] = thread
        self._history[channel].append(event)
        events = [event]
        if f"<@{BOT_USER}>" in text and not channel.startswith("D"):
            events.append(event | {"type": "app_mention"})
        acks = await asyncio.gather(*(self.publish(channel, each) for each in events))
        return Written(channel, event["ts"], thread, event, all(acks))

    async def dm(self, user, text, **options):
        return await self.say(user, text, channel=f"D{user}", **options)

    async def mention(self, user, text, **options):
        return await self.say(user, f"<@{BOT_USER}> {text}", **options)

    async def reply(self, user, to, text, **options):
        """Write in the thread of a user's message or a bot's post."""
        return await self.say(user, text, channel=to.channel, thread=to.thread or to.ts, **options)

    def file(self, name, data):
        """For the `files` of a message."""
        self._files[file_id := f"F{len(self._files)}"] = (name, data)
        return self._file(file_id)

    def connect_file(self, name, data):
        """As an event gives a file in a Slack Connect channel: with no name and no address."""
        return {"id": self.file(name, data)["id"], "mode": "file_access", "file_access": "check_file_info"}

    def _file(self, file_id):
        name, data = self._files[file_id]
        return {
            "id": file_id,
            "name": name,
            "size": len(data),
            "url_private": f"http://{self.file_host}:{self.port}/files/{file_id}",
        }

    def delete(self, post):
        self.posts.remove(post)
        self._deleted.add(post.ts)
        self._history[post.channel] = [each for each in self._history[post.channel] if each["ts"] != post.ts]

    async def edit(self, written, text):
        edited = written.event | {"text": text, "edited": {"user": written.event["user"], "ts": self._tick()}}
        acked = await self._change(written, edited)
        if f"<@{BOT_USER}>" in text:
            acked &= await self.publish(written.channel, edited | {"type": "app_mention"})
        return acked

    async def unfurl(self, written):
        return await self._change(written, written.event | {"attachments": [{"title": "A page"}]})

    async def remove(self, written):
        """Its writer deletes it."""
        self._history[written.channel].remove(written.event)
        event = {"type": "message", "subtype": "message_deleted", "hidden": True, "ts": self._tick()}
        return await self.publish(
            written.channel, event | {"deleted_ts": written.ts, "previous_message": written.event}
        )

    def lose(self, file):
        """Its link leads nowhere from now on."""
        self._files[file["id"]] = (file["name"], None)

    async def press(self, user, post, label, *, team=TEAM):
        assert label in post.buttons, f"no button {label!r} among {list(post.buttons)}"
        block, button = next(each for each in _elements(post.arguments, "button") if _label(each[1]) == label)
        return await self._act(user, post, block, button, team)

    async def tick(self, user, post, label):
        """Tick a checkbox, or clear it. Slack tells the app each time."""
        ((block, group, option),) = [
            (block, group, option)
            for block, group in _elements(post.arguments, "checkboxes")
            for option in group["options"]
            if _label(option) == label
        ]
        ticked = post.ticked[user]
        (ticked.remove if option in ticked else ticked.append)(option)
        action = {"action_id": group["action_id"]} | _state(group, ticked)
        return await self._act(user, post, block, action, TEAM)

    async def repeat(self, pressed):
        """Deliver a press a second time. Returns whether it was acknowledged."""
        return await self._deliver(_Delivery("interactive", pressed.event))

    async def _act(self, user, post, block, action, team):
        assert post.only_for in (None, user), f"{user} cannot see that post"
        state = defaultdict(dict)
        # Slack promises no order.
        for holder, group in reversed(_elements(post.arguments, "checkboxes")):
            state[holder.get("block_id", "x2Yz")][group["action_id"]] = _state(group, post.ticked[user])
        ts, thread = self._tick(), {"thread_ts": post.thread} if post.thread else {}
        container = {"type": "message", "channel_id": post.channel, "message_ts": post.ts}
        payload = {
            "type": "block_actions",
            "team": {"id": TEAM},
            "user": {"id": user, "team_id": team},
            "channel": {"id": post.channel},
            "container": container | thread | {"is_ephemeral": post.only_for is not None},
            "actions": [action | {"block_id": block.get("block_id", "x1Yz"), "action_ts": ts}],
            "state": {"values": state},
        }
        if post.only_for is None:
            payload["message"] = {"type": "message", "ts": post.ts, "bot_id": BOT_ID} | thread
        acked = await self._deliver(_Delivery("interactive", payload))
        return Written(post.channel, ts, post.thread, payload, acked)

    async def publish(self, channel, event):
        """Send one raw event. Returns whether it was acknowledged."""
        channel_type, kind = KINDS[channel[0]]
        event = event | {"channel": channel, "event_ts": event.get("ts")}
        if event["type"] == "message":
            event["channel_type"] = channel_type
        subscription = {"message": f"message.{kind}", "app_mention": "app_mention"}.get(event["type"])
        if subscription and subscription not in MANIFEST["settings"]["event_subscriptions"]["bot_events"]:
            return False
        payload = {
            "type": "event_callback",
            "team_id": event.get("team", TEAM),
            "event_id": f"Ev{uuid4().hex}",
            "event": event,
            "authorizations": [{"team_id": TEAM, "user_id": BOT_USER, "is_bot": True}],
            "is_ext_shared_channel": event.get("team", TEAM) != TEAM,
        }
        delivery = _Delivery("events_api", payload)
        if not (acked := self.delivers and await self._deliver(delivery)):
            self._missed.append(delivery)
        return acked

    # What goes wrong

    async def drop_events(self):
        """Send the notice that the app is over its hourly events. Returns whether it was acknowledged."""
        notice = {"type": "app_rate_limited", "team_id": TEAM, "minute_rate_limited": 1_800_000_000}
        return await self._deliver(_Delivery("events_api", notice))

    async def revoke(self, event_type=None):
        """The bot's token stops working. The app is told with one of `LIFECYCLE`, if it has subscribed."""
        self.refused[BOT_TOKEN] = "account_inactive" if event_type == "app_uninstalled" else "token_revoked"
        if event_type in MANIFEST["settings"]["event_subscriptions"]["bot_events"]:
            tokens = {"tokens": {"bot": [BOT_USER]}} if event_type == "tokens_revoked" else {}
            payload = {"type": "event_callback", "team_id": TEAM, "event": {"type": event_type} | tokens}
            await self._deliver(_Delivery("events_api", payload))

    async def switch_socket_mode_off(self):
        self.socket_mode = False
        await self.refresh_sockets("link_disabled")

    def fail(self, method, fault, *, retry_after=None, skip=0):
        """Spoil one call of `method`, after letting `skip` through. Faults queue up.

        The methods "upload" and "download" are the sending and the fetching of a file's bytes.
        `fault` is an HTTP status, one of Slack's error codes, "garbage" for a body that is not JSON,
        or "drop": do what was asked, then cut the connection without an answer.
        """
        self._faults[method].extend([None] * skip + [(fault, retry_after)])

    async def retry(self):
        """Deliver again each event that was never acknowledged, as Slack does. It never retries a press."""
        for delivery in list(self._missed):
            delivery.attempt += 1
            if delivery.acked.is_set() or await self._deliver(delivery):
                self._missed.remove(delivery)
        return not self._missed

    def go_silent(self, *, pongs=False):
        """The sockets now open stay open, and deliver nothing more."""
        for socket in self._sockets:
            socket.delivers, socket.pongs = False, pongs

    def drop_sockets(self):
        while self._sockets:
            self._sockets.pop().transport.abort()

    async def refresh_sockets(self, reason="refresh_requested"):
        for socket in list(self._sockets):
            await socket.websocket.send_json({"type": "disconnect", "reason": reason})

    # Deliveries

    def _tick(self):
        self._microseconds = max(self._microseconds + 1, time.time_ns() // 1000)
        return "{}.{:06}".format(*divmod(self._microseconds, 1_000_000))

    async def _change(self, written, message):
        event = {"type": "message", "subtype": "message_changed", "hidden": True, "ts": self._tick()}
        event |= {"message": message, "previous_message": dict(written.event)}
        written.event.update(message)
        return await self.publish(written.channel, event)

    async def _deliver(self, delivery):
        with suppress(TimeoutError, ClientError, ConnectionError):
            async with asyncio.timeout(self.ack_timeout):
                await (self._by_http(delivery) if self.request_url else self._by_socket(delivery))
        return delivery.acked.is_set()

    async def _by_socket(self, delivery):
        if not self._sockets or not self._sockets[-1].delivers:
            return
        envelope = {"type": delivery.kind, "envelope_id": str(uuid4()), "payload": delivery.payload}
        if delivery.kind == "events_api":
            envelope |= {
                "retry_attempt": delivery.attempt,
                "retry_reason": "timeout" * bool(delivery.attempt),
            }
        self._envelopes[envelope["envelope_id"]] = delivery
        await self._sockets[-1].websocket.send_json(envelope)
        await delivery.acked.wait()

    async def _by_http(self, delivery):
        body, headers = json.dumps(delivery.payload), {"Content-Type": "application/json"}
        if delivery.kind == "interactive":
            body, headers = (
                urlencode({"payload": body}),
                {"Content-Type": "application/x-www-form-urlencoded"},
            )
        if delivery.attempt:
            headers |= {"X-Slack-Retry-Num": str(delivery.attempt), "X-Slack-Retry-Reason": "http_error"}
        async with self._http.post(self.request_url, data=body, headers=headers | signature(body)) as answer:
            if answer.status == 200:
                delivery.acked.set()

    async def _link(self, request):
        if request.match_info["ticket"] not in self._tickets:
            raise web.HTTPUnauthorized
        self._tickets.remove(request.match_info["ticket"])
        socket = _Socket(web.WebSocketResponse(autoping=False), request.transport)
        await socket.websocket.prepare(request)
        if not self.socket_mode:
            await socket.websocket.send_json({"type": "disconnect", "reason": "link_disabled"})
            await socket.websocket.close()
            return socket.websocket
        with suppress(ConnectionError):
            await socket.websocket.send_json({"type": "hello", "num_connections": len(self._sockets) + 1})
            self._sockets.append(socket)
            self.connections += 1
            async for frame in socket.websocket:
                if frame.type is WSMsgType.PING and socket.pongs:
                    await socket.websocket.pong(frame.data)
                elif frame.type is WSMsgType.TEXT:
                    self._envelopes[frame.json()["envelope_id"]].acked.set()
        self._sockets = [each for each in self._sockets if each is not socket]
        return socket.websocket

    # The Web API

    async def _api(self, request):
        method = request.match_info["method"]
        body = await request.json() if request.content_type == "application/json" else await request.post()
        self.calls.append(method)
        fault, retry_after = (self._faults[method] and self._faults[method].popleft()) or (None, None)
        if method == "chat.postMessage" and body["channel"] in self.busy_channels:
            fault, retry_after = 429, self.busy_channels[body["channel"]]
        elif self.limits and not self._is_in_time(method, {**request.query, **body}):
            fault = 429
        if fault == 429:
            headers = {"Retry-After": str(retry_after or 1)}
            return web.json_response({"ok": False, "error": "ratelimited"}, status=429, headers=headers)
        if isinstance(fault, int):
            return web.Response(status=fault, text="<h1>Server Error</h1>", content_type="text/html")
        if fault == "garbage":
            return web.Response(text="<html>", content_type="application/json")
        try:
            if fault not in (None, "drop"):
                raise _Refusal(fault)
            arguments = {**request.query, **body}
            self._admit(method, request.headers.get("Authorization", "").removeprefix("Bearer "), arguments)
            answer = {"ok": True} | getattr(self, "_" + method.replace(".", "_").lower())(arguments)
        except _Refusal as refusal:
            answer = {"ok": False, "error": str(refusal)}
        if fault == "drop":
            request.transport.abort()
        return web.json_response(answer, headers={"x-oauth-scopes": ",".join(self.scopes)})

    def _is_in_time(self, method, arguments):
        if method == "chat.postMessage":
            return self.limits.allow((method, arguments["channel"]), 1, 1)
        return self.limits.allow(method, PER_MINUTE.get(method, 100), 60)

    async def _download(self, request):
        if request.headers.get("Authorization") != f"Bearer {BOT_TOKEN}" or "files:read" not in self.scopes:
            raise web.HTTPFound("/sign-in")
        await asyncio.sleep(self.file_seconds)
        if self._faults["download"]:
            return web.Response(status=self._faults["download"].popleft()[0])
        data = self._files[request.match_info["id"]][1]
        return web.Response(body=data, status=404 if data is None else 200)

    async def _upload(self, request):
        if self._faults["upload"]:
            return web.Response(status=self._faults["upload"].popleft()[0])
        file_id = request.match_info["id"]
        self._files[file_id] = (self._files[file_id][0], await request.read())
        await asyncio.sleep(self.file_seconds)
        return web.Response(text="OK")

    def _files_getuploadurlexternal(self, arguments):
        _require(int(arguments["length"]) > 0, "invalid_arguments")
        file = self.file(arguments["filename"], b"")
        return {"file_id": file["id"], "upload_url": file["url_private"]}

    def _files_completeuploadexternal(self, arguments):
        (file,) = json.loads(arguments["files"])
        place = arguments["channel_id"], self._tick(), arguments.get("thread_ts")
        _require(place[0] not in {f"D{user}" for user in self.closed_dms}, "restricted_action")
        post = BotPost(*place, {"text": ""}, file=self._files[file["id"]])
        self._sharing[file["id"]] = post, self.looks_before_a_share
        if not self.looks_before_a_share:
            self.posts.append(post)
        return {"files": [file]}

    def _files_info(self, arguments):
        _require(arguments["file"] in self._files, "file_not_found")
        post, looks = self._sharing.get(arguments["file"], (None, 0))
        if looks:
            self._sharing[arguments["file"]] = post, looks - 1
            self.posts += [post] * (looks == 1)
        shares = {"private": {post.channel: [{"ts": post.ts}]}} if post and looks <= 1 else {}
        return {"file": self._file(arguments["file"]) | {"shares": shares}}

    def _users_info(self, arguments):
        profile = {"display_name": f"Name{arguments['user']}"}
        return {"user": {"name": "login", "profile": profile, "is_bot": arguments["user"] in self.bots}}

    def _usergroups_users_list(self, arguments):
        _require(arguments["usergroup"] in self.groups, "no_such_subteam")
        return {"users": self.groups[arguments["usergroup"]]}

    def _chat_update(self, arguments):
        _check_content(arguments)
        found = [
            each for each in self.posts if (each.channel, each.ts) == (arguments["channel"], arguments["ts"])
        ]
        _require(found, "message_not_found")
        found[0].arguments = arguments
        return {}

    def _admit(self, method, token, arguments):
        _require(method in METHOD_SCOPES, "unknown_method")
        _require(token, "not_authed")
        _require(token in (BOT_TOKEN, APP_TOKEN), "invalid_auth")
        _require(token not in self.refused, self.refused.get(token))
        _require((token == APP_TOKEN) == (method == "apps.connections.open"), "not_allowed_token_type")
        channel = arguments.get("channel", CHANNEL)
        _require(channel[:1] in KINDS, "channel_not_found")
        _require(channel not in self.unreachable, "not_in_channel")
        letters = _letters(arguments) if METHOD_SCOPES[method] == "{kind}:read" else channel[0]
        if scope := METHOD_SCOPES[method]:
            _require({scope.format(kind=KINDS[each][1]) for each in letters} <= self.scopes, "missing_scope")

    def _auth_test(self, _):
        return {"team_id": TEAM, "user_id": BOT_USER, "bot_id": BOT_ID}

    def _apps_connections_open(self, _):
        self._tickets.add(ticket := uuid4().hex)
        return {"url": f"ws://{self.socket_host}:{self.port}/link/{ticket}"}

    def _conversations_open(self, arguments):
        return {"channel": {"id": f"D{arguments['users']}"}}

    def _chat_postmessage(self, arguments):
        channel, thread = arguments["channel"], arguments.get("thread_ts")
        _require(channel not in {f"D{user}" for user in self.closed_dms}, "restricted_action")
        _check_content(arguments)
        # A reply to a message that was deleted before it had any is accepted, and lands in the channel.
        if thread in self._deleted and all(each.thread != thread for each in self.posts):
            thread = None
        message = {"type": "message", "user": BOT_USER, "bot_id": BOT_ID, "ts": self._tick()}
        message["text"] = arguments.get("text", "")[:40_000]
        if thread:
            message["thread_ts"] = thread
        if re.fullmatch(r"\w+", arguments.get("metadata", {}).get("event_type", "")):
            message["metadata"] = arguments["metadata"]
        self._history[channel].append(message)
        self.posts.append(BotPost(channel, message["ts"], thread, arguments))
        # An app hears its own posts.
        self._echoes.add(echo := asyncio.create_task(self.publish(channel, message)))
        echo.add_done_callback(self._echoes.discard)
        return {"channel": channel, "ts": message["ts"], "message": message}

    def _chat_postephemeral(self, arguments):
        channel, thread, ts = arguments["channel"], arguments.get("thread_ts"), self._tick()
        _check_content(arguments)
        # In a thread that has no replies it is accepted, and nobody sees it.
        if not thread or any(each.get("thread_ts") == thread for each in self._history[channel]):
            self.posts.append(BotPost(channel, ts, thread, arguments, only_for=arguments["user"]))
        return {"message_ts": ts}

    def _conversations_list(self, arguments):
        """Unlike `users.conversations`, it also has the public channels that the bot is not in."""
        return self._listing(
            [each for each in self._history if each[0] == "C" or self._is_in(each)], arguments
        )

    def _users_conversations(self, arguments):
        return self._listing(filter(self._is_in, self._history), arguments)

    def _is_in(self, channel):
        return channel not in self.unreachable

    def _listing(self, channels, arguments):
        listed = [
            {"id": each, "created": int(float(self._history[each][0]["ts"])), "is_im": each[0] == "D"}
            | ({"user": each[1:], "is_user_deleted": False} if each[0] == "D" else {})
            for each in channels
            if each[0] in _letters(arguments) and self._history[each]
        ]
        return self._page("channels", listed, arguments)

    def _conversations_history(self, arguments):
        """Newest first. Of a thread's replies it has only those that were also sent to the channel."""
        history = self._history[arguments["channel"]]
        shown = [
            each for each in history if "thread_ts" not in each or each.get("subtype") == "thread_broadcast"
        ]
        return self._messages(_within(shown, arguments)[::-1], arguments)

    def _conversations_replies(self, arguments):
        """Oldest first, after the root, which comes whatever the range."""
        history = self._history[arguments["channel"]]
        root = [each for each in history if each["ts"] == arguments["ts"]]
        replies = [each for each in history if each.get("thread_ts") == arguments["ts"]]
        _require(root or replies, "thread_not_found")
        return self._messages(root + _within(replies, arguments), arguments)

    def _messages(self, messages, arguments):
        threads = defaultdict(list)
        for each in self._history[arguments["channel"]]:
            threads[each.get("thread_ts")].append(each["ts"])
        hidden = set() if arguments.get("include_all_metadata") in ("1", "true") else {"metadata"}
        page = self._page("messages", messages, arguments)
        page["messages"] = [{key: each[key] for key in each.keys() - hidden} for each in page["messages"]]
        for each in page["messages"]:
            if replies := threads.get(each["ts"]):
                each |= {"thread_ts": each["ts"], "reply_count": len(replies), "latest_reply": max(replies)}
        return page | {"has_more": bool(page["response_metadata"]["next_cursor"])}

    def _page(self, key, entries, arguments):
        """A cursor names an entry, so that what is added between two pages shifts nothing."""
        names = [each.get("ts") or each["id"] for each in entries]
        _require(arguments.get("cursor", "") in ("", *names), "invalid_cursor")
        start = names.index(arguments["cursor"]) if arguments.get("cursor") else 0
        end = start + min(int(arguments.get("limit", 100)), self.page_size)
        return {key: entries[start:end], "response_metadata": {"next_cursor": "".join(names[end : end + 1])}}

    def _reactions_add(self, arguments):
        reaction = self._reaction(arguments)
        _require(reaction not in self.reactions, "already_reacted")
        self.reactions.add(reaction)
        return {}

    def _reactions_remove(self, arguments):
        reaction = self._reaction(arguments)
        _require(reaction in self.reactions, "no_reaction")
        self.reactions.remove(reaction)
        return {}

    def _reaction(self, arguments):
        channel, ts = arguments["channel"], arguments["timestamp"]
        _require(any(each["ts"] == ts for each in self._history[channel]), "message_not_found")
        return channel, ts, arguments["name"]


def shared(text, **fields):
    """For `attachments`: another's message, forwarded."""
    origin = {"from_url": "https://shop.slack.com/archives/C9/p1700000000000100", "channel_id": "C9"}
    author = {"author_id": "U4", "author_name": "Someone Else", "fallback": f"[May 1st] someone: {text}"}
    return {"is_share": True, "is_msg_unfurl": True, "text": text} | origin | author | fields


def table(*rows):
    """A block. A cell that is given as a string is a `raw_text`."""
    cells = [[{"type": "raw_text", "text": x} if isinstance(x, str) else x for x in row] for row in rows]
    return {"type": "table", "rows": cells}


def pasted(*rows):
    """For `attachments`: cells from a spreadsheet, which are nowhere in the message's `text`."""
    return {"fallback": "[no preview available]", "blocks": [table(*rows)]}


def rich(*elements, kind="rich_text_section"):
    """A block, or a cell. An element that is given as a string is a `text`."""
    parts = [{"type": "text", "text": each} if isinstance(each, str) else each for each in elements]
    return {"type": "rich_text", "elements": [{"type": kind, "elements": parts}]}


def signature(body, *, secret=SIGNING_SECRET, age=0):
    """The headers with which Slack signs a delivery."""
    sent = str(int(time.time() - age))
    digest = hmac.new(secret.encode(), f"v0:{sent}:{body}".encode(), hashlib.sha256).hexdigest()
    return {"X-Slack-Request-Timestamp": sent, "X-Slack-Signature": f"v0={digest}"}


def _letters(arguments):
    types = arguments.get("types", "public_channel").split(",")
    return [letter for letter, name in LISTED_AS.items() if name in types]


def _within(messages, arguments):
    oldest, latest = float(arguments.get("oldest", 0)), float(arguments.get("latest", "inf"))
    return sorted(
        (each for each in messages if oldest < float(each["ts"]) < latest), key=lambda each: each["ts"]
    )


def _require(condition, code):
    if not condition:
        raise _Refusal(code)


def _check_content(arguments):
    blocks = arguments.get("blocks", [])
    _require(blocks or arguments.get("text"), "no_text")
    _require(len(blocks) <= 50, "invalid_blocks")
    _require(len(json.dumps(blocks, ensure_ascii=False)) <= 13_000, "msg_blocks_too_long")
    _check_ids([block["block_id"] for block in blocks if "block_id" in block])
    for block in blocks:
        if block["type"] == "actions":
            _require(1 <= len(block["elements"]) <= 25, "invalid_blocks")
            _check_ids([element["action_id"] for element in block["elements"]])
            for element in block["elements"]:
                _check_element(element)
        else:
            _require(_shown(block), "invalid_blocks")
            _require(block["type"] != "section" or len(block["text"]["text"]) <= 3000, "invalid_blocks")


def _check_ids(ids, longest=255):
    _require(len(set(ids)) == len(ids) and all(1 <= len(each) <= longest for each in ids), "invalid_blocks")


def _check_element(element):
    if element["type"] == "button":
        _require(element["text"]["type"] == "plain_text", "invalid_blocks")
        _require(1 <= len(element.get("value", "none")) <= 2000, "invalid_blocks")
        _require(element.get("style") in (None, "primary", "danger"), "invalid_blocks")
        labelled = [element]
    else:
        # An actions block takes no multi-select.
        _require(element["type"] == "checkboxes" and 1 <= len(element["options"]) <= 10, "invalid_blocks")
        labelled = element["options"]
        _check_ids([option["value"] for option in labelled], 150)
    _require(all(1 <= len(each["text"]["text"]) <= 75 for each in labelled), "invalid_blocks")


def _shown(block):
    if block["type"] == "section":
        return html.unescape(block["text"]["text"])
    _require(block["type"] == "rich_text", "invalid_blocks")
    lines = []
    for section in block["elements"]:
        parts = [each.get("text", each.get("fallback", each.get("url", "@"))) for each in section["elements"]]
        _require(parts and all(parts), "invalid_blocks")
        text = "".join(parts)
        lines.append("> " + text.replace("\n", "\n> ") if section["type"] == "rich_text_quote" else text)
    return "\n".join(lines)


def _elements(arguments, kind):
    blocks = [block for block in arguments.get("blocks", []) if block["type"] == "actions"]
    return [(block, each) for block in blocks for each in block["elements"] if each["type"] == kind]


def _state(group, ticked):
    return {"type": "checkboxes", "selected_options": [each for each in ticked if each in group["options"]]}


def _label(button):
    return html.unescape(button["text"]["text"])
