"""What crosses between a platform and the bot, in no platform's terms."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

Place = Mapping[str, str]
"""Where a message was written. Only the adapter that made it reads it."""
GATE = "gate"
"""Stands where a platform's name would, for a customer whom only the gate knows."""
MAX_FILE = 10 * 2**20
"""Bytes. Discord takes no more from a bot."""


def platform_of(person: str) -> str:
    return person.partition(":")[0]


def has_chat(person: str) -> bool:
    """The gate's customers talk to someone else's agent, so nothing can be posted to them."""
    return platform_of(person) != GATE


@dataclass(frozen=True, slots=True)
class Attachment:
    """A file that a platform holds. Only that platform's adapter can fetch it."""

    name: str
    url: str = field(repr=False)
    size: int = 0
    source: str = ""
    """Where its adapter can get a new `url`, on a platform whose links expire."""


@dataclass(frozen=True, slots=True)
class Message:
    """Something that a customer sent."""

    id: str
    """The same for every delivery of one message, and different for any other on any platform."""
    person: str
    """The sender's identity, such as `slack:T1:U1`. It also names the conversation."""
    text: str
    """Plain text, with the platform's markup and any mention of the bot taken out."""
    sent_at: datetime
    private: bool = True
    """Whether `place` is a direct conversation, which no other customer can read."""
    place: Place = field(default_factory=dict)
    attachments: int = 0
    button: str | None = None
    """The `value` of the button that was pressed, if this message is a press. Several are joined by ","."""
    files: tuple[Attachment, ...] = ()
    """Those of its `attachments` that are files, and not stickers or previews."""
    verbatim: str = field(default="", repr=False)
    """`text` with its marks of emphasis, code and headings left in, if it had any."""
    is_edit: bool = False
    """It is the new text of an earlier message, or empty for its deletion. The bot does not answer it."""
    waited_for: Literal["", "pause", "agent", "draft"] = ""
    """Why nothing answered it when it came, if this is its second turn."""
    seen: str = ""
    """For a second turn: the token of the last question that had gone out when it came."""


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    value: str
    """At most 80 ASCII characters, and no comma."""
    several: bool = False
    """It can be picked together with the others that have this set."""


@dataclass(frozen=True, slots=True)
class Post:
    """Something that a customer is sent."""

    id: str
    """At most 20 ASCII letters and digits, the same on every attempt to send."""
    person: str
    place: Place
    """That of the message which this answers."""
    text: str
    """Plain text: but for `links`, no character of it may take effect as markup, a link or a mention."""
    buttons: tuple[Button, ...] = ()
    private: bool = False
    """If set, `person` alone may see it, even where `place` is public."""
    kind: Literal["answer", "aside", "status", "agent"] = "answer"
    """A takeover cancels the bot's answers and asides, and puts off news of a status until it ends (G9)."""
    done_label: str = "Done"
    """On the button that sends several picks, where a platform needs one."""
    links: tuple[str, ...] = field(default=(), repr=False)
    """An agent's or an article's addresses in `text`. Each is a link that shows itself, with no preview."""
    file: Attachment | None = None
    """An agent's, which is all that this post carries. `text` is then its name."""
    file_on: str = ""
    """The platform that holds `file`."""

    @property
    def question(self) -> str:
        """The token that its buttons carry, if it has any."""
        return self.buttons[0].value.partition(":")[0] if self.buttons else ""


@dataclass(frozen=True, slots=True, repr=False)
class Mail:
    """It holds a one-time code, so it is never stored or logged."""

    to: str
    subject: str
    text: str
