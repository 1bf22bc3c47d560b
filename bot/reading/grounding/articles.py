"""A message that the book has no answer for may have one in an article. No other message is given one."""

from dataclasses import replace

from bot.articles import is_title_of
from bot.reading import cues
from bot.reading.commands import (
    Answer,
    Article,
    Command,
    NotUnderstood,
    OffTopic,
    Prove,
    Quote,
    Start,
    Suggest,
)
from bot.reading.grounding.utterance import NOTED, Utterance
from bot.reading.reading import of_kind

MAX_TITLES = 3


def with_articles(said: Utterance, commands: tuple[Command, ...]) -> tuple[Command, ...]:
    found, question = said.heard.context.found, said.agenda.question
    if not (found and found.passages):
        return commands
    read = said.heard.reading.commands if said.heard.reading else ()
    picked = [found.by_handle[each.handle] for each in of_kind(Article, read)]
    is_awaited = question and not question.is_optional and question.kind != "request"
    if is_awaited and not (cues.asks(said.text) or is_title_of(found.passages[0], said.text)):
        # It may be a try at the answer.
        return commands
    if proofs := of_kind(Prove, commands):
        return tuple(replace(each, otherwise=with_articles(said, each.otherwise)) for each in proofs)
    if not (commands and all(_is_unanswered(said, each) for each in commands)):
        return commands
    if picked:
        return (Quote(picked[0].digest),)
    digests = tuple(each.digest for each in found.passages[:MAX_TITLES])
    if found.is_sure:
        return (Quote(digests[0], digests[1:]),)
    return (Suggest(digests, with_requests=not of_kind(OffTopic, commands)),)


def _is_unanswered(said: Utterance, command: Command) -> bool:
    """With no request in hand, "what if I miss my flight?" is a piece of nothing."""
    is_piece = isinstance(command, Answer) or (isinstance(command, Start) and command.request is None)
    is_loose = is_piece and not said.heard.context.topic and not said.heard.pointers.sure
    is_missed = command == NOTED and cues.asks(said.text)
    return isinstance(command, OffTopic | NotUnderstood) or is_loose or is_missed
