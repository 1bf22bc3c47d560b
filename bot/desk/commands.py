"""From what an agent presses or types to an action. In doubt, nothing reaches the customer."""

import re
from dataclasses import replace

from bot.desk.actions import Action, Subject, subject_of
from bot.desk.machine import BUTTONS
from bot.desk.note_marks import looks_private
from bot.desk.refusal import Refusal
from bot.messages import Button
from policy.mistakes import unknown

LABELS = {
    "take": "Take over",
    "handback": "Hand back",
    "requeue": "Return to queue",
    "close": "Close",
    "reopen": "Reopen",
    "send": "Send",
    "discard": "Discard",
    "verify": "Verified",
    "approve": "Approve",
    "done": "Carried out",
    "reject": "Reject",
    "void": "Void",
    "retry": "Try the webhook again",
    "contact": "Talk to the customer",
    "queue": "Queue",
    "next": "Take the next",
}
INQUIRIES = ("help", "queue", "book", "customer", "stats")
"""They change nothing."""
_TYPED_ONLY = ("note", "grant", "assign", "transfer", "priority", "edit", "saved", "proof", "pause", "resume")
COMMANDS = (*dict.fromkeys((*LABELS, *INQUIRIES, *_TYPED_ONLY)),)
HELP = """\
In a case's thread, what you write goes to the customer, and takes the case if nobody has it.
Start with "note:" or "//" for a note that only agents see.
!take, !handback, !requeue, !close, !reopen: as the buttons.
!assign @colleague [NOTE], !transfer @colleague [NOTE], !priority low|normal|high|urgent.
!edit TEXT: rewords the bot's latest draft, for you to send.
!saved [NAME]: lists the book's saved replies, or sends one. Files and links are sent too.
!book [REQUEST, RULE or WORDS]: what the book says. !customer: their other records and cases.
!proof [record=REFERENCE] [PROOF]: checks a proof, by default their last message.
!grant ACT [AMOUNT] [record=REFERENCE] [item=KEY] [CHOICE=ANSWER]: records a commitment of your own.
Rows go by their keys (picked=1,2 replacement=1:a,2:b), and text in quotes (new_address="12 Elm Road").
!verify, !approve, !done, !reject, !void, !contact: in a commitment's thread, or with its number.
!queue [PAGE], !next, !stats [PERIOD], !pause, !resume, !close 3 5 8-12: anywhere in this channel."""
PAUSED = "The bot is paused everywhere. Each new message becomes a case."
RESUMED = "The bot is answering again. It starts with the messages that came meanwhile."

SPAN = re.compile(r"#?([0-9]{1,9})(?: ?(?:-|–|\.\.|to) ?#?([0-9]{1,9}))?")
"""A case's number, or a range of them."""
_PRESS = "desk"
_COMMAND = re.compile(r"!\s*(\S*)\s*(.*)", re.DOTALL)
_NOTE = re.compile(
    r"(?://+|[(\[](?:note|internal|private)[)\]]:?|(?:internal |private )?(?:note|internal|private) ?:)"
    r"\s*(.*)",
    re.DOTALL | re.IGNORECASE,
)
_NUMBERED = re.compile(r"(#?\d[\d-]*)\b\s*(.*)", re.DOTALL)
_ASKS_THE_BOOK = re.compile(r"what does the book say(?: (?:about|on|of) (.+?))? ?\??", re.IGNORECASE)
_TAKE_NO_NUMBER = ("note", "send", "discard", "queue", "edit", "book", "saved", "stats")


def button(verb: str, subject: Subject | None = None, text: str = "", label: str = "") -> Button:
    """It carries all that a press needs, so any process can take one at any time."""
    return Button(label or LABELS[verb], f"{_PRESS}/{verb}/{subject or ''}/{text}")


def from_press(blank: Action, value: str) -> Action:
    mark, verb, subject, text = [*value.split("/", 3), "", "", ""][:4]
    if mark != _PRESS or verb not in LABELS:
        raise Refusal("That is not one of the desk's buttons.")
    action = replace(blank, verb=verb, subject=subject_of(subject) if subject else None)
    if verb in BUTTONS and re.fullmatch("[0-9]{1,9}", text):
        return replace(action, moves=int(text))
    return replace(action, text=text)


def names_several(text: str) -> bool:
    spans = SPAN.findall(text)
    return len(spans) > 1 or any(last for _, last in spans)


def is_command(text: str) -> bool:
    """Outside a card's thread, agents may talk among themselves."""
    return bool(re.match(r"!\s*[^\W\d]", text)) or text.lower() in ("queue", "help")


def from_post(blank: Action, text: str, *, shares: bool = False, to_bot: bool = False) -> Action:
    """`blank` has the subject of the thread, if the post is in one.

    `shares`: it forwards a message. `to_bot`: it mentions the bot, though `text` no longer shows that.
    """
    action = _typed(blank, text)
    if action.files and action.verb not in ("reply", "note", "saved"):
        raise Refusal("Nothing was done. Write the command again, without the file.")
    if to_bot and action.verb == "reply" and not action.doubt:
        action = replace(action, doubt="It mentions the bot, so it may not be for the customer.")
    if not shares or action.verb == "note":
        return action
    if action.verb != "reply":
        raise Refusal("Nothing was done. Write the command again, without the shared message.")
    return replace(action, doubt="It holds a shared message, which may not be for the customer.")


def _typed(blank: Action, text: str) -> Action:
    if blank.subject is None:
        return _command(blank, "!" + text.removeprefix("!"))
    if text.startswith("!"):
        return _command(blank, text)
    if asked := _ASKS_THE_BOOK.fullmatch(text):
        return replace(blank, verb="book", text=asked[1] or "")
    if noted := _NOTE.match(text):
        return replace(blank, verb="note", text=noted[1])
    if blank.subject.kind == "commitment":
        return replace(blank, verb="note", text=text)
    return replace(blank, verb="reply", text=text, doubt=doubt_about(text))


def _command(blank: Action, text: str) -> Action:
    found = _COMMAND.match(text)
    assert found
    verb, rest = found[1].lower().rstrip(":").replace("-", ""), found[2]
    if verb not in COMMANDS:
        raise Refusal(f"Nothing was sent: {unknown('command', verb, COMMANDS)} Write !help for the list.")
    verb = "assign" if verb == "transfer" else verb
    if verb in _TAKE_NO_NUMBER:
        return replace(blank, verb=verb, text=rest)
    # In a thread, "!close 2 days of silence" is not about case 2, and "!close 2" is.
    is_plain = (
        blank.subject is None or rest.startswith("#") or not re.search(r"[^\W\d]", rest.replace("and", ""))
    )
    if verb == "close" and is_plain and names_several(rest):
        return replace(blank, verb=verb, subject=None, text=rest)
    if verb in ("assign", "priority") and (last := re.fullmatch(r"(@?\S+) (#?\d+)", rest)):
        rest = f"{last[2]} {last[1]}"
    if numbered := _NUMBERED.match(rest):
        subject, is_first = subject_of(numbered[1]), verb in ("assign", "priority")
        takes_digits = verb in ("proof", "grant") and blank.subject and not rest.startswith("#")
        if not takes_digits and (is_plain or is_first or subject.kind == "commitment"):
            return replace(blank, verb=verb, subject=subject, text=numbered[2])
    return replace(blank, verb=verb, text=rest)


def doubt_about(text: str) -> str:
    """Why words that are to go to the customer may have been a note, a word to a colleague or a command."""
    if _NOTE.match(text) or looks_private(text):
        return "It looks like a note, or a word to a colleague."
    words = text.lower().split()
    is_bare = " ".join(words) in (*COMMANDS, *map(str.lower, LABELS.values())) and words != ["done"]
    first = re.search(r"\w+", text.lower())
    is_sentence = text[:1].isupper() and text.endswith((".", "!", "?")) and not re.search(r"[\d=]", text)
    has_arguments = first and first[0] in COMMANDS and 1 < len(words) <= 4 and not is_sentence
    if is_bare or has_arguments or re.search(r"(^\W*|\s)![^\W\d]", text, re.MULTILINE):
        return 'It looks like a command, which starts with "!" and stands alone.'
    return ""
