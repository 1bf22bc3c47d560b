"""Quote: a question that is no request gets the passage that answers it, word for word (G12)."""

from collections.abc import Iterable, Sequence

from bot.articles import label_of
from bot.dialogue import questions
from bot.dialogue.patterns.interrupt import leave_the_menu, off_topic
from bot.dialogue.work import Work
from bot.reading.commands import OffTopic, Quote, Suggest
from bot.replies.excerpt import excerpt
from bot.replies.say import Say
from guard.passage import Passage


def quote(work: Work, command: Quote) -> None:
    if not (found := _quotable(work, [command.digest])):
        # It has changed, or lost its approval, since its title was offered.
        off_topic(work, OffTopic())
        return
    (passage,), voice = found, work.scene.voice
    leave_the_menu(work)
    text, link = excerpt(passage.text), passage.link
    if text != passage.text:
        link = voice("article_goes_on", link=link) if link else voice("article_is_cut")
    lines = [voice("article", title=label_of(passage)), text, link]
    work.said.append(Say("\n".join(filter(None, lines)), public=True, passage=passage, links=_links(found)))
    if (others := _quotable(work, command.others)) and not _is_busy(work):
        work.ask_first = questions.for_article(voice, "related_articles", others)


def suggest(work: Work, command: Suggest) -> None:
    passages, voice = _quotable(work, command.digests), work.scene.voice
    leave_the_menu(work)
    if _is_busy(work):
        _list(work, passages)
    else:
        work.ask_first = questions.for_article(voice, "which_article", passages, command.with_requests)


def _list(work: Work, passages: Sequence[Passage]) -> None:
    """With no menu, since the next message must still be able to answer the open question."""
    titles = (" ".join(filter(None, ["•", label_of(each), each.link])) for each in passages)
    text = "\n".join([work.scene.voice("may_be_in_articles"), *titles])
    work.said.append(Say(text, public=True, links=_links(passages)))


def _links(passages: Iterable[Passage]) -> tuple[str, ...]:
    return tuple(each.link for each in passages if each.link)


def _is_busy(work: Work) -> bool:
    return bool(work.tasks or work.question)


def _quotable(work: Work, digests: Iterable[str]) -> list[Passage]:
    articles = work.scene.articles
    return [*filter(None, map(articles.passage, digests))] if articles else []
