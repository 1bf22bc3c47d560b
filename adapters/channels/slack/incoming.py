"""Slack's events and button presses, as messages."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from adapters.channels.slack.buttons import pressed
from adapters.channels.slack.client import Account, Json
from adapters.channels.slack.content import content_of
from adapters.channels.slack.files import attachment
from adapters.channels.slack.markup import mentioned_in, mentions, with_schemes
from adapters.channels.slack.places import person_of, place_of
from bot.change import token_for
from bot.messages import Message

# Unfurls and edits (`message_changed`), deletions, joins and the like all have other subtypes.
_WRITTEN = (None, "file_share", "me_message", "thread_broadcast")
# Slack's own notices, such as a removal from a channel, come by DM with no `bot_id`.
_SLACK_ITSELF = ("USLACK", "USLACKBOT")


class Arrival(NamedTuple):
    message: Message
    addressed: bool
    """Whether it mentions the bot, or is a press of its button."""
    through_app: bool = False
    """If so, its writer may be a bot."""
    shares: bool = False
    """Whether another message is quoted in it."""
    mentioned: tuple[str, ...] = ()
    """The people whom it mentions."""
    with_links: str = ""
    """Its text with each link's whole address, if that differs."""
    changes: str = ""
    """The id of the message that it edits or deletes."""


def from_event(event: Json, account: Account) -> Arrival | None:
    """None unless a user other than the bot has just written, edited or deleted something."""
    if event.get("subtype") in ("message_changed", "message_deleted"):
        return _from_change(event, account)
    user = event.get("user")
    if event.get("type") not in ("message", "app_mention") or event.get("subtype") not in _WRITTEN:
        return None
    # Editing a message that mentions the bot raises `app_mention` again, with no subtype.
    if "edited" in event or user in (None, account.user, *_SLACK_ITSELF):
        return None
    channel, ts = event["channel"], event["ts"]
    direct = event.get("channel_type") == "im"
    content = content_of(event, account.user)
    message = Message(
        id=f"slack:{account.team}:{channel}:{ts}",
        person=person_of(account, event["user"]),
        text=content.text,
        sent_at=_time(ts),
        private=direct,
        place=place_of(channel, ts, event.get("thread_ts"), direct),
        attachments=len(content.files) + content.unread,
        files=tuple(map(attachment, content.files)),
        verbatim=content.verbatim,
    )
    addressed = event["type"] == "app_mention" or mentions(event.get("text") or "", account.user)
    others = (
        person_of(account, each) for each in mentioned_in(event.get("text") or "") if each != account.user
    )
    arrival = Arrival(message, addressed, bool(event.get("bot_id")), content.shares, tuple(others))
    if (markup := with_schemes(typed := event.get("text") or "")) != typed:
        return arrival._replace(with_links=content_of(event | {"text": markup}, account.user).text)
    return arrival


def from_history(written: Json, channel: str, account: Account, *, direct: bool) -> Arrival | None:
    """History gives a message as it stands: edited perhaps, and naming itself once it has a thread."""
    event = written | {"channel": channel, "channel_type": "im" if direct else "channel"}
    event.pop("edited", None)
    if event.get("thread_ts") == event["ts"]:
        del event["thread_ts"]
    return from_event(event, account)


def from_press(payload: Json, account: Account) -> Arrival | None:
    if (button := pressed(payload)) is None:
        return None
    action, container, user = payload["actions"][0], payload["container"], payload["user"]["id"]
    channel, ts = container["channel_id"], container["message_ts"]
    thread = container.get("thread_ts") or payload.get("message", {}).get("thread_ts")
    ephemeral = container.get("is_ephemeral", False)
    if ephemeral:
        # An ephemeral message can hold neither a thread nor a reaction, so its buttons name their thread.
        ts = thread = thread or action["block_id"]
    direct = channel.startswith("D") and not ephemeral
    message = Message(
        id=f"slack:{account.team}:{channel}:{action['action_ts']}:{user}",
        person=person_of(account, user),
        text=button.label,
        sent_at=_time(action["action_ts"]),
        private=direct,
        place=place_of(channel, ts, thread, direct),
        button=button.value,
    )
    return Arrival(message, addressed=True)


def _from_change(event: Json, account: Account) -> Arrival | None:
    """A preview, a pin or a new reply also changes a message, but not its text or its `edited`."""
    before, is_deletion = event.get("previous_message") or {}, event["subtype"] == "message_deleted"
    written = before if is_deletion else event.get("message") or {}
    at = event.get("ts") if is_deletion else (written.get("edited") or {}).get("ts")
    if not (at and "ts" in written) or (not is_deletion and written.get("text") == before.get("text")):
        return None
    arrival = from_history(written, event["channel"], account, direct=event.get("channel_type") == "im")
    if arrival is None:
        return None
    original = arrival.message
    change = replace(
        original,
        # Slack gives the time of an edit in whole seconds.
        id=f"{original.id}:edit:{at}:{token_for(ascii(written.get('text')))}",
        sent_at=max(_time(at), original.sent_at),
        attachments=0,
        files=(),
        is_edit=True,
    )
    change = replace(change, text="", verbatim="") if is_deletion else change
    return Arrival(change, False, arrival.through_app, changes=original.id)


def _time(ts: str) -> datetime:
    return datetime.fromtimestamp(float(ts), UTC)
