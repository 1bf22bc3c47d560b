"""A loopback Discord, REST and gateway, with one server and one bot.

    async with FakeDiscord() as discord:
        ...  # start the bot with discord.env in its environment
        await discord.connected()
        discord.dm(ANA, "Can I get a refund?")
        [post] = await discord.posts(1)
        discord.press(ANA, post, "Yes")

A user is any integer. What users do takes effect at once, whether or not a bot is connected.
"""

import asyncio
import json
import math
import re
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from aiohttp import web

ANA, BEN = 700000000000000001, 700000000000000002
TEXT, DM, VOICE, ANNOUNCEMENTS, PUBLIC_THREAD, PRIVATE_THREAD, FORUM, MEDIA = 0, 1, 2, 5, 11, 12, 15, 16
ROW, BUTTON, STRING_SELECT = 1, 2, 3

API = "/api/v10"
EPOCH_MS = 1420070400000
GUILDS, GUILD_MESSAGES, DIRECT_MESSAGES, MESSAGE_CONTENT = 1 << 0, 1 << 9, 1 << 12, 1 << 15
SUPPRESS_EMBEDS, EPHEMERAL = 1 << 2, 1 << 6
VIEW, SEND, READ_HISTORY, START_PRIVATE_THREADS, SEND_IN_THREADS = 1 << 10, 1 << 11, 1 << 16, 1 << 36, 1 << 38
ATTACH = 1 << 15
MEMBERS_MAY = VIEW | SEND | READ_HISTORY | SEND_IN_THREADS
INVITED_WITH = 377957223424
"""The permissions in the link of `docs/discord.md`."""
EVERYTHING = {"parse": ["users", "roles", "everyone"], "replied_user": True}
FILE = b"\x89PNG of a ticket"
LONG_AGO = "2020-01-01T00:00:00+00:00"


@dataclass
class Channel:
    id: int
    type: int
    parent: "Channel | None" = None
    members: set = field(default_factory=set)
    """The users in a DM or a private thread, the bot aside."""
    invitable: bool = True
    archived: bool = False
    locked: bool = False
    last_message: int | None = None
    name: str = "general"
    messages: list = field(default_factory=list, repr=False, compare=False)


@dataclass
class Said:
    """A message, by a user or by the bot."""

    id: int
    channel: Channel
    author: int
    content: str
    reply_to: "Said | None" = None
    pings: set = field(default_factory=set)
    """User ids, role ids and "everyone"."""
    components: list = field(default_factory=list)
    unfurled: bool = False
    extra: dict = field(default_factory=dict)
    file: tuple[str, bytes] | None = None
    only_for: int | None = None
    files: list = field(default_factory=list)
    """The ids of a user's attachments."""
    forwarded: "Said | None" = None
    edited_at: datetime | None = None

    @property
    def text(self):
        """The content as a reader sees it, with escapes undone."""
        shown = re.sub(r"\\([^\w\s]|_)|<(https?://[^ >]+)>", lambda each: each[1] or each[2], self.content)
        return shown.replace("\u200b", "")

    @property
    def links(self):
        """What can be clicked, as (what is shown, where it leads)."""
        forms = (
            r"\\.|\[([^\]]+)\]\(<?(https?://[^\s>)]+)|<(https?://[^ >]+)>|(https?://[^\s<]+[^<.,:;\"')\]\s])"
        )
        found = [each for each in re.findall(forms, self.content) if any(each)]
        return [(label or exact or bare, target or exact or bare) for label, target, exact, bare in found]

    @property
    def private(self):
        return self.channel.type in (DM, PRIVATE_THREAD)

    @property
    def buttons(self):
        """Each button's custom id, by its label."""
        return {each["label"]: each["custom_id"] for each in _components(self.components, BUTTON)}

    @property
    def selects(self):
        return _components(self.components, STRING_SELECT)

    @property
    def options(self):
        """The labels in its selects."""
        return [option["label"] for select in self.selects for option in select["options"]]


@dataclass
class Press:
    id: int
    at: float = field(default_factory=time.monotonic)
    acknowledged: bool = False
    user: int = 0
    channel: Channel | None = None
    event: dict = field(default_factory=dict, repr=False)


@dataclass
class Session:
    id: str
    intents: int
    frames: list = field(default_factory=list)
    outgoing: asyncio.Queue | None = None

    def dispatch(self, event, data):
        self.frames.append({"op": 0, "t": event, "s": len(self.frames) + 1, "d": data})
        if self.outgoing:
            self.outgoing.put_nowait(self.frames[-1])


@dataclass
class Failure:
    request: str
    status: int
    code: int
    retry_after: float | None
    skip: int
    arrives: bool
    is_global: bool = False


class Refusal(Exception):
    def __init__(self, status, code):
        self.status, self.code = status, code


def answer(body, status=200, headers=None):
    # discord.py reads JSON only under this exact type, with no charset.
    headers = {"Content-Type": "application/json", "Via": "1.1 google", **(headers or {})}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


def check_form(valid):
    if not valid:
        raise Refusal(400, 50035)


def _components(rows, kind):
    return [each for row in rows for each in row["components"] if each["type"] == kind]


def _check_content(form):
    rows = form.get("components", [])
    check_form(len((form.get("content") or "").strip()) <= 2000 and len(form.get("nonce", "")) <= 25)
    check_form(len(rows) <= 5 and all(row["type"] == ROW for row in rows))
    for row in rows:
        kinds = [each["type"] for each in row["components"]]
        check_form(kinds == [STRING_SELECT] or (set(kinds) == {BUTTON} and len(kinds) <= 5))
    _check_ids([each["custom_id"] for row in rows for each in row["components"]])
    check_form(all(1 <= len(each["label"].strip()) <= 80 for each in _components(rows, BUTTON)))
    for select in _components(rows, STRING_SELECT):
        options, most = select["options"], select.get("max_values", 1)
        check_form(0 <= select.get("min_values", 1) <= most and 1 <= most <= len(options) <= 25)
        check_form(len(select.get("placeholder", "")) <= 150)
        check_form(all(1 <= len(each["label"].strip()) <= 100 for each in options))
        _check_ids([each["value"] for each in options])


def _check_ids(ids):
    check_form(len(set(ids)) == len(ids) and all(1 <= len(each) <= 100 for each in ids))


def _changed(thread):
    """A thread is taken to have been archived just after its last message."""
    milliseconds = ((thread.last_message or thread.id) >> 22) + EPOCH_MS + 1
    return datetime.fromtimestamp(milliseconds / 1000, UTC).isoformat()


async def until(condition, seconds=60):
    """Wait for `condition()` to be true, and return what it gave."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} seconds"
        await asyncio.sleep(0.005)
    return result


class FakeDiscord:
    token = "loopback.discord.token"
    bot, bot_role, guild = 900000000000000001, 900000000000000002, 900000000000000003

    def __init__(self, *, message_content=True):
        self.message_content = message_content
        """The Developer Portal's switch for that intent."""
        self.gateway_up = True
        self.history_up = True
        self.remembers_nonces = True
        self.closed_dms = set()
        """The users whom the bot may not write to."""
        self.roles = {}
        """Each role's members. Set them before the bot connects."""
        self.unreachable = set()
        """The ids of channels that the bot may not write in."""
        self.denied = {}
        """By a channel's id, the bits that it takes from the permissions of the bot's role."""
        self.denied_to_members = {}
        """The same, for everyone else."""
        self.blocked = set()
        """Words that the server's AutoMod lets no message have."""
        self.threads_full = False
        """The server has as many active threads as it may."""
        self.sessions_left = 1000
        """Of the day's allowance. To pass it resets the token."""
        self.allowance_resets_in = 14_400.0
        self.hangs_up_with = None
        """A close code, which answers each IDENTIFY and RESUME."""
        self.refused_intents = 0
        """Those that the gateway refuses, whatever the Developer Portal says."""
        self.resume_url = None
        self.interactions_url = None
        self.mentionable = True
        """Whether anyone may mention the roles."""
        self.headers = {}
        """Added to each answer."""
        self.limits = None
        """Set it to `Limits` to have calls refused that come too fast."""
        self.whispers = []
        """Answers to presses, which one user sees."""
        self.channels = {}
        self.messages = []
        self.requests = []
        """Every REST call, such as "POST /channels/1/typing"."""
        self.handshakes = 0
        self.identifies = []
        """The intents of each IDENTIFY."""
        self._last_id = 0
        self._signature = 0
        self._uploads = {}
        self._sessions = {}
        self._sockets = {}
        self._nonces = {}
        self._presses = {}
        self._failures = []
        self.general = self.add_channel()

    async def __aenter__(self):
        app = web.Application(middlewares=[self._front_door], client_max_size=20 << 20)
        app.add_routes(
            [
                web.get("/gateway", self._gateway),
                web.get(API + "/users/@me", self._get_me),
                web.get(API + "/users/{user}", self._get_user),
                web.get(API + "/guilds/{guild}", self._get_guild),
                web.get(API + "/guilds/{guild}/members/{user}", self._get_member),
                web.get("/attachments/{channel}/{file}/{name}", self._get_file),
                web.get(API + "/gateway/bot", self._get_allowance),
                web.get(API + "/guilds/{guild}/channels", self._get_channels),
                web.get(API + "/channels/{channel}/messages/{message}", self._get_message),
                web.patch(API + "/channels/{channel}/messages/{message}", self._edit_message),
                web.post(API + "/channels/{channel}/messages/{message}/threads", self._start_thread),
                web.post(API + "/webhooks/{application}/{token}", self._follow_up),
                web.get(API + "/oauth2/applications/@me", self._get_application),
                web.post(API + "/users/@me/channels", self._open_dm),
                web.get(API + "/channels/{channel}", self._get_channel),
                web.patch(API + "/channels/{channel}", self._edit_thread),
                web.get(API + "/channels/{channel}/messages", self._get_history),
                web.post(API + "/channels/{channel}/messages", self._create_message),
                web.post(API + "/channels/{channel}/typing", self._show_typing),
                web.post(API + "/channels/{channel}/threads", self._create_thread),
                web.get(API + "/channels/{channel}/threads/archived/public", self._get_archived),
                web.put(API + "/channels/{channel}/thread-members/{user}", self._add_member),
                web.post(API + "/interactions/{press}/{token}/callback", self._acknowledge),
            ]
        )
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]
        self.api_host = self.gateway_host = "127.0.0.1"
        return self

    async def __aexit__(self, *_):
        await self.stop()

    async def stop(self):
        self.gateway_up = False
        await self.drop()
        if self._runner.server:
            await self._runner.cleanup()

    # What a test waits for.

    @property
    def env(self):
        return {
            "DISCORD_TOKEN": self.token,
            "OWED_DISCORD_API_URL": f"http://{self.api_host}:{self.port}{API}",
            "OWED_DISCORD_GATEWAY_URL": f"ws://{self.gateway_host}:{self.port}/gateway",
        }

    @property
    def online(self):
        return any(session.outgoing for session in self._sessions.values())

    @property
    def posted(self):
        """The bot's messages so far, in every channel, oldest first."""
        return [message for message in self.messages if message.author == self.bot]

    async def connected(self, seconds=60):
        await until(lambda: self.online, seconds)

    async def disconnected(self, seconds=60):
        await until(lambda: not self.online, seconds)

    async def posts(self, count, seconds=60):
        """All of the bot's messages, once there are at least `count`."""
        await until(lambda: len(self.posted) >= count, seconds)
        return self.posted

    # What users do.

    def dm(self, user, content, **options):
        return self.say(user, content, self._dm_of(user), **options)

    def mention(self, user, content, channel=None, **options):
        return self.say(user, f"<@{self.bot}> {content}", channel, **options)

    def say(self, user, content, channel=None, *, reply_to=None, ping=True, files=0, ago=None, **extra):
        """Write in `channel`, or in `general`. `extra` overrides fields of the message's payload.

        `files` is how many, or a list of (name, bytes).
        """
        message = Said(self._snowflake(ago), channel or self.general, user, content, reply_to, extra=extra)
        message.pings = self._pings(message, {"replied_user": ping, "parse": ["users", "roles", "everyone"]})
        files = [("ticket.png", FILE)] * files if isinstance(files, int) else files
        message.files = [*map(self._keep, files)]
        return self._publish(message)

    def forward(self, user, content, channel=None, *, files=0, **extra):
        """Forward another's message from a place that the bot cannot see, to `channel` or else by DM."""
        original = Said(self._snowflake(), Channel(self._snowflake(), TEXT), 0, content, extra=extra)
        original.files = [self._keep(("ticket.png", FILE)) for _ in range(files)]
        channel = channel or self._dm_of(user)
        return self._publish(Said(self._snowflake(), channel, user, "", forwarded=original))

    def start_post(self, user, forum, title, content):
        """A post is a thread, whose first message shares its id."""
        thread = self._add(Channel(self._snowflake(), PUBLIC_THREAD, forum, name=title))
        message = Said(thread.id, thread, user, content)
        message.pings = self._pings(message, EVERYTHING)
        return self._publish(message)

    def edit(self, message, content):
        message.content, message.edited_at = content, datetime.now(UTC)
        message.pings = self._pings(message, EVERYTHING)
        self._announce("MESSAGE_UPDATE", message)

    def unfurl(self, message):
        """As for a pin, the whole message comes again."""
        message.extra["embeds"] = [{"type": "link", "title": "A page"}]
        self._announce("MESSAGE_UPDATE", message)

    def remove(self, message):
        """Its writer deletes it, and its files with it."""
        self.messages.remove(message)
        message.channel.messages.remove(message)
        for each in message.files:
            del self._uploads[each]
        where = {"guild_id": str(self.guild)} if message.channel.type != DM else {}
        self.dispatch(
            "MESSAGE_DELETE", {"id": str(message.id), "channel_id": str(message.channel.id)} | where
        )

    def press(self, user, post, label):
        """As on Discord, a press is lost unless a session exists to take it."""
        return self._interact(user, post, {"component_type": BUTTON, "custom_id": post.buttons[label]})

    def pick(self, user, post, *labels):
        """Tick these in a select, in this order, and close it. With too few, Discord sends nothing."""
        (select, *_) = (each for each in post.selects if {*labels} <= {o["label"] for o in each["options"]})
        values = {each["label"]: each["value"] for each in select["options"]}
        assert len(labels) <= select.get("max_values", 1), "the select does not take so many"
        if len(labels) < select.get("min_values", 1):
            return None
        data = {"component_type": STRING_SELECT, "custom_id": select["custom_id"]}
        return self._interact(user, post, data | {"values": [values[each] for each in labels]})

    def repeat(self, press):
        """Deliver a press, as Discord may more than once."""
        self.dispatch("INTERACTION_CREATE", press.event)

    def _interact(self, user, post, component):
        press = Press(self._snowflake(), user=user, channel=post.channel)
        self._presses[press.id] = press
        data = {
            "id": str(press.id),
            "application_id": str(self.bot),
            "type": 3,
            "token": f"token-{press.id}",
            "version": 1,
            "attachment_size_limit": 10 << 20,
            "data": component,
            "channel": self._channel_json(post.channel),
            "message": self._message_json(post, readable=True),
        }
        if post.channel.type == DM:
            data["user"] = self._user_json(user)
        else:
            data |= {"guild_id": str(self.guild), "member": self._member_json(user)}
        press.event = data
        self.repeat(press)
        return press

    def add_channel(self, type=TEXT):
        """Before the bot connects."""
        return self._add(Channel(self._snowflake(), type))

    def start_thread(self, start):
        """A public thread, from a message or in a channel."""
        if isinstance(start, Said):
            return self._add(Channel(start.id, PUBLIC_THREAD, start.channel))
        return self._add(Channel(self._snowflake(), PUBLIC_THREAD, start))

    # What goes wrong.

    def fail(self, status, request="POST .*/messages", *, code=0, retry_after=None, skip=0, arrives=False):
        """Fail one matching request, after letting `skip` pass.

        With `arrives`, it takes effect first. With None for `code`, a firewall's page answers it.
        """
        self._failures.append(Failure(request, status, code, retry_after, skip, arrives))

    def limit_globally(self, seconds):
        self._failures.append(Failure(".*", 429, 0, seconds, 0, False, is_global=True))

    def expire_links(self):
        """A file's URL is signed for a time. Each payload has a fresh one."""
        self._signature += 1

    def dispatch(self, event, data):
        for session in self._sessions.values():
            session.dispatch(event, data)

    @contextmanager
    def outage_of_the_server(self):
        """What is written meanwhile reaches no session."""
        self.dispatch("GUILD_DELETE", {"id": str(self.guild), "unavailable": True})
        sessions, self._sessions = self._sessions, {}
        yield
        self._sessions = sessions
        self.dispatch("GUILD_CREATE", self._guild_json())

    def forget_nonces(self):
        """As happens after a few minutes."""
        self._nonces.clear()

    async def drop(self, *, resumable=True, code=4000):
        """Close the gateway's sockets."""
        for session in self._sessions.values():
            session.outgoing = None
        if not resumable:
            self._sessions.clear()
        for socket in list(self._sockets):
            await socket.close(code=code)

    # The server's state.

    def _snowflake(self, ago=None):
        at = datetime.now(UTC) - (ago or timedelta())
        snowflake = (int(at.timestamp() * 1000) - EPOCH_MS) << 22
        self._last_id = max(self._last_id + 1, snowflake)
        return snowflake + self._last_id % (1 << 22) if ago else self._last_id

    def _keep(self, file):
        self._uploads[file_id := self._snowflake()] = file
        return file_id

    def _add(self, channel):
        self.channels[channel.id] = channel
        for session in self._sessions.values():
            if channel.parent and session.intents & GUILDS:
                session.dispatch("THREAD_CREATE", self._channel_json(channel) | {"newly_created": True})
        return channel

    def _dm_of(self, user):
        known = (each for each in self.channels.values() if each.type == DM and user in each.members)
        return next(known, None) or self._add(Channel(self._snowflake(), DM, members={user}))

    def _publish(self, message):
        message.channel.archived = False
        message.channel.last_message = message.id
        self.messages.append(message)
        message.channel.messages.append(message)
        self._announce("MESSAGE_CREATE", message)
        return message

    def _announce(self, event, message):
        direct = message.channel.type == DM
        for session in self._sessions.values():
            if session.intents & (DIRECT_MESSAGES if direct else GUILD_MESSAGES):
                data = self._message_json(message, readable=session.intents & MESSAGE_CONTENT)
                in_guild = {"guild_id": str(self.guild), "member": self._member_json(message.author)}
                session.dispatch(event, data if direct else data | in_guild)

    def _pings(self, message, allowed):
        patterns = {"users": r"<@!?(\d+)>", "roles": r"<@&(\d+)>", "everyone": r"@(everyone|here)"}
        found = [
            each for kind in allowed.get("parse", ()) for each in re.findall(patterns[kind], message.content)
        ]
        pings = {int(each) if each.isdigit() else "everyone" for each in found}
        for kind in ("users", "roles"):
            pings |= {*map(int, allowed.get(kind, ()))} & {
                *map(int, re.findall(patterns[kind], message.content))
            }
        if message.reply_to and allowed.get("replied_user"):
            pings.add(message.reply_to.author)
        return pings

    # Payloads.

    def _user_json(self, user):
        name = "Owed" if user == self.bot else f"user{user % 1000}"
        return {
            "id": str(user),
            "username": name,
            "discriminator": "0",
            "avatar": None,
            "bot": user == self.bot,
        }

    def _member_json(self, user):
        roles = [str(role) for role, members in self.roles.items() if user in members]
        roles += [str(self.bot_role)] if user == self.bot else []
        return {"user": self._user_json(user), "roles": roles, "joined_at": LONG_AGO, "flags": 0}

    def _channel_json(self, channel):
        data = {"id": str(channel.id), "type": channel.type}
        if channel.type == DM:
            return data | {"recipients": [self._user_json(user) for user in channel.members]}
        data |= {"guild_id": str(self.guild), "name": channel.name, "position": 0}
        data |= {"bitrate": 64000, "user_limit": 0} if channel.type == VOICE else {}
        data["last_message_id"] = channel.last_message and str(channel.last_message)
        denied, to_members = self.denied.get(channel.id, 0), self.denied_to_members.get(channel.id, 0)
        data["permission_overwrites"] = [
            {"id": str(self.guild), "type": 0, "allow": "0", "deny": str(to_members)},
            {"id": str(self.bot_role), "type": 0, "allow": str(to_members & ~denied), "deny": str(denied)},
        ]
        if channel.parent:
            state = {name: getattr(channel, name) for name in ("archived", "locked", "invitable")}
            data |= {
                "parent_id": str(channel.parent.id),
                "owner_id": str(self.bot),
                "message_count": 0,
                "member_count": len(channel.members) + 1,
                "thread_metadata": state
                | {"auto_archive_duration": 1440, "archive_timestamp": _changed(channel)},
            }
        return data

    def _guild_json(self):
        visible = [each for each in self.channels.values() if each.type != DM and not each.archived]
        return {
            "id": str(self.guild),
            "name": "Airline",
            "unavailable": False,
            "roles": [
                {"id": str(self.guild), "name": "@everyone", "permissions": str(MEMBERS_MAY)},
                *(
                    {"id": str(role), "name": "Agents", "mentionable": self.mentionable}
                    for role in self.roles
                ),
                {
                    "id": str(self.bot_role),
                    "name": "Owed",
                    "managed": True,
                    "permissions": str(INVITED_WITH),
                    "tags": {"bot_id": str(self.bot)},
                },
            ],
            "members": [self._member_json(self.bot)],
            "channels": [self._channel_json(each) for each in visible if not each.parent],
            "threads": [self._channel_json(each) for each in visible if each.parent],
        }

    def _message_json(self, message, *, readable):
        """As history gives it: with no server id and no nonce."""
        data = {
            "id": str(message.id),
            "channel_id": str(message.channel.id),
            "type": 19 if message.reply_to else 0,
            "author": self._user_json(message.author),
            "content": message.content,
            "edited_timestamp": message.edited_at and message.edited_at.isoformat(),
            "components": message.components,
            "attachments": [self._file_json(message.channel, each) for each in message.files],
            "mention_everyone": "everyone" in message.pings,
            "mentions": [
                self._user_json(each) for each in message.pings - {"everyone", self.bot_role, *self.roles}
            ],
            "mention_roles": [str(each) for each in message.pings & {self.bot_role}],
        } | message.extra
        if message.reply_to:
            data["message_reference"] = {
                "message_id": str(message.reply_to.id),
                "channel_id": data["channel_id"],
            }
            data["referenced_message"] = self._message_json(message.reply_to, readable=readable)
        readable = readable or message.channel.type == DM or self.bot in {message.author, *message.pings}
        withheld = {} if readable else {"content": "", "attachments": [], "components": [], "embeds": []}
        if original := message.forwarded:
            ids = {"message_id": str(original.id), "channel_id": str(original.channel.id)}
            data["message_reference"] = {"type": 1, **ids}
            data["message_snapshots"] = [{"message": self._snapshot_json(original) | withheld}]
        return data | withheld

    def _snapshot_json(self, original):
        """It has no id and no author."""
        return {
            "type": 0,
            "content": original.content,
            "attachments": [self._file_json(original.channel, each) for each in original.files],
            "embeds": [],
            "mentions": [],
            "timestamp": LONG_AGO,
            "edited_timestamp": None,
        } | original.extra

    def _file_json(self, channel, file):
        now, (name, data) = int(time.time()), self._uploads[file]
        link = f"http://{self.api_host}:{self.port}/attachments/{channel.id}/{file}/ticket.png"
        link += f"?ex={now + 86400:x}&is={now:x}&hm={self._signature}&"
        return {"id": str(file), "size": len(data), "filename": name, "url": link, "proxy_url": link}

    # REST.

    @web.middleware
    async def _front_door(self, request, handler):
        if not request.path.startswith(API):
            return await handler(request)
        line = f"{request.method} {request.path.removeprefix(API)}"
        self.requests.append(line)
        try:
            has_own_token = "/interactions/" in line or "/webhooks/" in line
            if not has_own_token and request.headers.get("Authorization") != f"Bot {self.token}":
                raise Refusal(401, 0)
            failure = self._failure_for(line)
            if self.limits and not has_own_token and not self._is_in_time(line):
                failure = Failure(line, 429, 0, 1, 0, False)
            if failure is None:
                response = await handler(request)
                response.headers.update(self.headers)
                return response
            if failure.arrives:
                await handler(request)
            if failure.status == 200 or failure.code is None:
                return web.Response(text="<html>", content_type="text/html", status=failure.status)
            if failure.retry_after is None:
                raise Refusal(failure.status, failure.code)
            body = {"message": "Slow down", "retry_after": failure.retry_after, "global": failure.is_global}
            headers = {"Retry-After": str(math.ceil(failure.retry_after))}
            headers |= {"X-RateLimit-Global": "true"} if failure.is_global else {}
            return answer(body, failure.status, headers)
        except Refusal as refusal:
            return answer({"message": "Refused", "code": refusal.code}, refusal.status)

    def _is_in_time(self, line):
        route = re.sub(r"(messages|users)/\d+", r"\1/ID", line)
        return self.limits.allow("all", 50, 1) and (
            "/channels/" not in route or self.limits.allow(route, 5, 5)
        )

    def _failure_for(self, line):
        failure = next((each for each in self._failures if re.fullmatch(each.request, line)), None)
        if failure and failure.skip:
            failure.skip -= 1
            return None
        if failure:
            self._failures.remove(failure)
        return failure

    def _channel(self, request):
        try:
            return self.channels[int(request.match_info["channel"])]
        except KeyError:
            raise Refusal(404, 10003) from None

    async def _get_me(self, _request):
        return answer(self._user_json(self.bot))

    async def _get_user(self, request):
        return answer(self._user_json(int(request.match_info["user"])))

    async def _get_guild(self, _request):
        live = ("members", "channels", "threads")
        return answer({key: each for key, each in self._guild_json().items() if key not in live})

    async def _get_member(self, request):
        return answer(self._member_json(int(request.match_info["user"])))

    async def _get_channels(self, _request):
        return answer(self._guild_json()["channels"])

    async def _get_allowance(self, _request):
        limit = {"total": 1000, "remaining": self.sessions_left, "max_concurrency": 1}
        limit["reset_after"] = int(self.allowance_resets_in * 1000)
        url = self.env["OWED_DISCORD_GATEWAY_URL"]
        return answer({"url": url, "shards": 1, "session_start_limit": limit})

    async def _get_file(self, request):
        file = self._uploads.get(int(request.match_info["file"]))
        if file is None or request.query.get("hm") != str(self._signature):
            return web.Response(status=404, text="This content is no longer available.")
        return web.Response(body=file[1])

    async def _get_message(self, request):
        return answer(self._message_json(self._message(request), readable=self.message_content))

    def _moderate(self, form):
        if any(each in (form.get("content") or "") for each in self.blocked):
            raise Refusal(400, 240000)

    def _message(self, request):
        found = [each for each in self.messages if each.id == int(request.match_info["message"])]
        if not found:
            raise Refusal(404, 10008)
        return found[0]

    async def _edit_message(self, request):
        message, form = self._message(request), await request.json()
        _check_content(form)
        self._moderate(form)
        message.content, message.components = form["content"], form.get("components", message.components)
        message.pings = self._pings(message, form.get("allowed_mentions", EVERYTHING))
        return answer(self._message_json(message, readable=True))

    async def _start_thread(self, request):
        message = self._message(request)
        check_form(1 <= len((await request.json())["name"]) <= 100)
        if message.id in self.channels:
            raise Refusal(400, 160004)
        if self.threads_full:
            raise Refusal(400, 160006)
        return answer(self._channel_json(self.start_thread(message)), 201)

    async def _follow_up(self, request):
        press = self._presses[int(request.match_info["token"].removeprefix("token-"))]
        return answer(self._message_json(self._whisper(press, await request.json()), readable=True))

    def _whisper(self, press, form):
        _check_content(form)
        check_form(form["flags"] & EPHEMERAL)
        whisper = Said(self._snowflake(), press.channel, self.bot, form["content"], only_for=press.user)
        whisper.components = form.get("components", [])
        self.whispers.append(whisper)
        return whisper

    async def _get_application(self, _request):
        about = {"id": str(self.bot), "name": "Owed", "description": "", "icon": None, "verify_key": ""}
        about["flags"] = self.message_content << 19
        about["interactions_endpoint_url"] = self.interactions_url
        return answer(
            about | {"bot_public": False, "bot_require_code_grant": False, "owner": self._user_json(1)}
        )

    async def _open_dm(self, request):
        # This works even where DMs are closed. Only the post is refused.
        return answer(self._channel_json(self._dm_of(int((await request.json())["recipient_id"]))))

    async def _get_channel(self, request):
        return answer(self._channel_json(self._channel(request)))

    async def _edit_thread(self, request):
        thread = self._channel(request)
        if thread.locked:
            raise Refusal(403, 160005)
        thread.archived = (await request.json()).get("archived", thread.archived)
        return answer(self._channel_json(thread))

    async def _get_archived(self, request):
        parent = self._channel(request)
        if self.denied.get(parent.id, 0) & READ_HISTORY:
            raise Refusal(403, 50001)
        threads = [each for each in self.channels.values() if each.parent is parent and each.archived]
        public = sorted((each for each in threads if each.type == PUBLIC_THREAD), key=_changed, reverse=True)
        return answer({"threads": [*map(self._channel_json, public)], "members": [], "has_more": False})

    async def _get_history(self, request):
        channel, limit = self._channel(request), int(request.query.get("limit", 50))
        check_form(1 <= limit <= 100)
        if not self.history_up:
            raise Refusal(503, 0)
        if channel.type in (FORUM, MEDIA):
            raise Refusal(400, 50024)
        if self.denied.get(channel.id, 0) & READ_HISTORY:
            return answer([])
        after = int(request.query.get("after", 0))
        later = [each for each in channel.messages if each.id > after]
        later.sort(key=lambda each: each.id)
        page = later[:limit] if "after" in request.query else later[-limit:]
        return answer([self._message_json(each, readable=self.message_content) for each in reversed(page)])

    async def _create_message(self, request):
        channel, file = self._channel(request), None
        if request.content_type == "multipart/form-data":
            parts = await request.post()
            form = json.loads(parts["payload_json"])
            file = parts["files[0]"].filename, parts["files[0]"].file.read()
        else:
            form = await request.json()
        content, rows = (form.get("content") or "").strip(), form.get("components", [])
        _check_content(form)
        self._moderate(form)
        if channel.id in self.unreachable:
            raise Refusal(403, 50001)
        if not (content or rows or file):
            raise Refusal(400, 50006)
        if channel.type == DM and channel.members & self.closed_dms:
            raise Refusal(403, 50007)
        if channel.locked:
            raise Refusal(403, 160005)
        if file and self.denied.get((channel.parent or channel).id, 0) & ATTACH:
            raise Refusal(403, 50013)
        message = (
            self._nonces.get(form.get("nonce"))
            if form.get("enforce_nonce") and self.remembers_nonces
            else None
        )
        if message is None:
            message = Said(self._snowflake(), channel, self.bot, content, self._replied(form, channel))
            message.pings = self._pings(message, form.get("allowed_mentions", EVERYTHING))
            message.components, message.file = rows, file
            message.files = [self._keep(file)] if file else []
            message.unfurled = (
                bool(re.search("https?://", content)) and not form.get("flags", 0) & SUPPRESS_EMBEDS
            )
            self._nonces[form.get("nonce")] = self._publish(message)
            self._posted(message, form.get("nonce"))
        return answer(self._message_json(message, readable=True))

    def _posted(self, message, nonce):
        """For a subclass."""

    def _replied(self, form, channel):
        if not (reference := form.get("message_reference")):
            return None
        if self.denied.get(channel.id, 0) & READ_HISTORY:
            raise Refusal(403, 160002)
        wanted = int(reference["message_id"])
        found = next((each for each in self.messages if each.id == wanted and each.channel is channel), None)
        check_form(found or not reference.get("fail_if_not_exists", True))
        return found

    async def _show_typing(self, request):
        self._channel(request)
        return web.Response(status=204)

    async def _create_thread(self, request):
        parent, form = self._channel(request), await request.json()
        check_form(1 <= len(form["name"]) <= 100)
        if parent.type != TEXT:
            raise Refusal(400, 50024)
        if self.denied.get(parent.id, 0) & START_PRIVATE_THREADS:
            raise Refusal(403, 50013)
        thread = Channel(self._snowflake(), form["type"], parent, invitable=form.get("invitable", True))
        return answer(self._channel_json(self._add(thread)), 201)

    async def _add_member(self, request):
        thread = self._channel(request)
        if thread.archived:
            raise Refusal(400, 50083)
        if self.denied_to_members.get(thread.parent.id, 0) & VIEW:
            raise Refusal(403, 50001)
        thread.members.add(int(request.match_info["user"]))
        return web.Response(status=204)

    async def _acknowledge(self, request):
        press = self._presses.get(int(request.match_info["press"]))
        if not press or request.match_info["token"] != f"token-{press.id}" or time.monotonic() > press.at + 3:
            raise Refusal(404, 10062)
        if press.acknowledged:
            raise Refusal(400, 40060)
        press.acknowledged = True
        if (form := await request.json())["type"] == 4:
            self._whisper(press, form["data"])
        return answer({"interaction": {"id": str(press.id), "type": 3}})

    # The gateway.

    async def _gateway(self, request):
        self.handshakes += 1
        if not self.gateway_up:
            return web.Response(status=503)
        socket, outgoing, session = web.WebSocketResponse(timeout=0.1), asyncio.Queue(), None
        await socket.prepare(request)
        self._sockets[socket] = asyncio.create_task(self._write(socket, outgoing))
        outgoing.put_nowait({"op": 10, "d": {"heartbeat_interval": 41250}})
        try:
            async for frame in socket:
                op, data = (frame.json()[key] for key in ("op", "d"))
                if op == 2:
                    self._spend_a_session(data["intents"])
                if op == 1:
                    outgoing.put_nowait({"op": 11})
                elif op in (2, 6) and data["token"] != self.token:
                    await socket.close(code=4004)
                elif op in (2, 6) and self.hangs_up_with:
                    await socket.close(code=self.hangs_up_with)
                elif op == 2 and data["intents"] & (
                    self.refused_intents | MESSAGE_CONTENT * (not self.message_content)
                ):
                    await socket.close(code=4014)
                elif op == 2:
                    session = self._identify(data["intents"], outgoing)
                elif op == 6:
                    session = self._resume(data, outgoing)
        finally:
            self._sockets.pop(socket).cancel()
            if session and session.outgoing is outgoing:
                session.outgoing = None
                if socket.close_code in (1000, 1001):
                    del self._sessions[session.id]
        return socket

    async def _write(self, socket, outgoing):
        with suppress(ConnectionError):
            while True:
                await socket.send_json(await outgoing.get())

    def _spend_a_session(self, intents):
        self.identifies.append(intents)
        self.sessions_left -= 1
        if self.sessions_left < 0:
            self.token = "reset.by.discord"

    def _identify(self, intents, outgoing):
        session = Session(f"session-{len(self.identifies)}", intents, outgoing=outgoing)
        self._sessions[session.id] = session
        ready = {
            "user": self._user_json(self.bot),
            "guilds": [{"id": str(self.guild), "unavailable": True}],
            "session_id": session.id,
            "resume_gateway_url": self.resume_url or self.env["OWED_DISCORD_GATEWAY_URL"],
            "application": {"id": str(self.bot), "flags": 0},
        }
        session.dispatch("READY", ready)
        if intents & GUILDS:
            session.dispatch("GUILD_CREATE", self._guild_json())
        return session

    def _resume(self, data, outgoing):
        session = self._sessions.get(data["session_id"])
        if session is None:
            outgoing.put_nowait({"op": 9, "d": False})
            return None
        for frame in session.frames[data["seq"] or 0 :]:
            outgoing.put_nowait(frame)
        session.outgoing = outgoing
        session.dispatch("RESUMED", {})
        return session
