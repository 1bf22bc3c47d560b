"""A grave signal counts whether code or the reader found it, and whatever else the message was taken for."""

from bot.reading.alarms import GRAVE, find_alarm
from bot.reading.commands import (
    Answer,
    Command,
    Escalate,
    Ignore,
    NotUnderstood,
    OffTopic,
    Relay,
    Signal,
    SmallTalk,
)
from bot.reading.grounding.utterance import NOTED
from bot.reading.message import Heard
from bot.reading.reading import of_kind, signals_in
from policy.language.parser import SELF_HARM


def with_grave_signals(commands: tuple[Command, ...], heard: Heard, text: str) -> tuple[Command, ...]:
    # An entry of a menu is in the book's words, and what screening has settled is not the dialogue's.
    if heard.keeps_names or of_kind(Relay | Ignore | Escalate, commands):
        return commands
    alarm = None if heard.is_calm else find_alarm(text)
    found = {*signals_in(heard.reading.commands if heard.reading else ()), alarm and alarm.signal}
    if SELF_HARM in found:
        return (Signal(SELF_HARM),)
    if not (grave := [Signal(each) for each in GRAVE if each in found]):
        return commands
    rest = [each for each in commands if each not in grave and not _is_only_the_outburst(each)]
    # A signal with nothing beside it would be answered as off topic.
    return (*grave, *rest, *([NOTED] if rest == of_kind(Signal, rest) else []))


def _is_only_the_outburst(command: Command) -> bool:
    """It is no miss and no small talk. Least of all is it an address, so a text is asked for again."""
    is_text = isinstance(command, Answer) and command.form == "text"
    return is_text or isinstance(command, NotUnderstood | OffTopic | SmallTalk)
