"""Answers that code finds where a reader found none: typed text, and rows that are described."""

import re
from collections.abc import Sequence

from bot.reading import cues
from bot.reading.commands import Answer, Command, SmallTalk, Start
from bot.reading.describing import asks_by_price, by_name, has_a_word_of, is_called
from bot.reading.grounding.utterance import Utterance
from bot.reading.reading import of_kind
from guard.folding import words_of
from policy.book import Question
from policy.load.provisions import OTHER

_LEAD_IN = re.compile(
    r"(?:(?:ok|okay|sure|yes|no|sorry|actually|oh|please)[,.!]? )*"
    r"(?:(?:it|that)(?:['’]?s| is| should be)|i meant?|make it"
    r"|(?:the|my|our) (?:[a-z]+ ){1,3}(?:is|should be)"
    r"|(?:(?:can|could) you |please |i(?:['’]d| would) like (?:you )?to |i want to )*"
    r"(?:send|ship|deliver|change|update|set|move) (?:[a-z]+ ){1,4}?to):?\s+(?P<text>\S.*?)"
    r"(?:[,.]? (?:please|instead|thanks|thank you))*[.!?]?",
    re.IGNORECASE | re.DOTALL,
)
_AFTER_TO = re.compile(
    r"\bto:?\s+(?P<text>\d+\w? \S.*?)(?:[,.]? (?:please|instead|thanks|thank you))*[.!?]?$", re.I | re.S
)
_TALK = re.compile(
    r"(i|im|id|ill|ive|we|you|can|could|would|will|do|does|did|is|are|what|whats|which|why|how|when|where|who"
    r"|please|actually|no|wait|sorry|oh|hmm|use|same|just|let|lets|dont|forget|never|also|and|talk|give|get"
    r"|show|tell|that|thats|this|it|its|my)\b"
)
_POINTS = re.compile(
    r"(the |our )?(same|(other |old |usual |default )?(one|address))\b|(on|in|at) (my|file)\b"
)
_LIKE_A_KEY = re.compile(r"\S*[\d_-]\S{4,}|\S{4,}[\d_-]\S*")
_BORROWS = frozenset(words_of("same use one"))
_DENIES = frozenset(words_of("not dont no"))
_OF_THE_ACCOUNT = frozenset(words_of("account default profile file usual"))
_NOT = re.compile(r"\bnot\b")
_GOES_ON = re.compile(r"\b(and|also|too|instead|actually|cancel|but)\b")


def typing_text(said: Utterance, commands: Sequence[Command]) -> tuple[Command, ...]:
    """Where text is awaited, a message that is no talk is that text, whatever its words look like."""
    asked = _awaited(said) or _read_back(said)
    if not asked or not asked.is_text or any(each.name == asked.name for each in of_kind(Answer, commands)):
        return ()
    text = said.text.strip()
    if said.awaits == "answer" and (meant := _pointed_at(said, asked)):
        return (Answer(asked.name, meant, form="text"),)
    lead = _LEAD_IN.fullmatch(text)
    typed = lead["text"] if lead else text
    flat = " ".join(words_of(typed))
    options = said.agenda.question.options if said.agenda.question else ()
    # A postcode may fit the pattern of a reference, so only one of their own counts.
    names_a_record = any(each in said.theirs for each in said.heard.pointers.sure)
    if names_a_record or (options and flat.isdecimal() and len(flat) < 3):
        return ()
    if said.awaits == "confirm":
        is_open = (
            not said.is_read_by_model
            and "?" not in text
            and all(isinstance(each, SmallTalk) or each == Start(OTHER) for each in commands)
        )
        is_whole = flat[:1].isdigit() and len(flat.split()) > 2 and not _NOT.search(flat)
        if is_whole and not said.is_read_by_model and "?" not in typed:
            return (Answer(asked.name, typed, form="text"),)
        # "Add apartment 4": code does not edit a text, so it is asked for again.
        return (Answer(asked.name, "", form="text"),) if is_open and re.search(r"\d", text) else ()
    if flat[:1].isdigit():
        is_text = "?" not in typed
    else:
        first = next(iter(flat.split()), "")
        is_request = any(cues.mentions(each, first) for each in said.book.requests.values())
        is_talk = "?" in text or is_request or _TALK.match(flat) or _POINTS.match(flat)
        is_text = not (is_talk or said.is_read_by_model)
    return (Answer(asked.name, typed, form="text"),) if is_text else ()


def _pointed_at(said: Utterance, asked: Question) -> str | None:
    """ "The same as on #1003", "the one on my account": one of the texts that the book suggests."""
    context, words = said.heard.context, {*words_of(said.text)}
    if (
        said.is_read_by_model
        or words.isdisjoint(_BORROWS)
        or not words.isdisjoint(_DENIES)
        or "?" in said.text
    ):
        return None
    others = [each.reference for each in context.records if each.is_theirs and each.reference != said.current]
    if references := said.heard.pointers.sure or (others if "other" in words else ()):
        handles = [
            f"{context.handle(each)}.{name}" for each in references for name in asked.suggest_from_records
        ]
    else:
        handles = [each.source for each in asked.suggest if not words.isdisjoint(_OF_THE_ACCOUNT)]
    texts = {*filter(None, map(context.fact, handles))}
    texts &= {each.value for each in said.agenda.question.options} if said.agenda.question else set()
    return texts.pop() if len(texts) == 1 else None


def with_text_in_request(said: Utterance, commands: list[Command]) -> list[Command]:
    """ "Change my address to 12 Return Lane", where no model can quote it. That asks for no return."""
    book, text = said.book, said.text.strip()
    found = _AFTER_TO.search(text)
    if not found or said.is_read_by_model or _GOES_ON.search(found["text"]):
        return commands

    def texts_for(command: Command) -> list[str]:
        request = book.requests.get(command.request or "") if isinstance(command, Start) else None
        return [
            name for name, each in book.questions.items() if each.is_text and request and name in request.uses
        ]

    def is_of_the_text(command: Command) -> bool:
        request = book.requests.get(command.request or "") if isinstance(command, Start) else None
        return bool(request and not texts_for(command) and not cues.mentions(request, text[: found.start()]))

    names = {name for each in commands for name in texts_for(each)}
    if len(names) != 1:
        return commands
    return [
        *(each for each in commands if not is_of_the_text(each)),
        Answer(names.pop(), found["text"], form="text"),
    ]


def describing_rows(said: Utterance, commands: Sequence[Command]) -> tuple[Command, ...]:
    """For the open question, or to correct what was read back: "the blue one", "to my gift card instead"."""
    in_hand, asked = {*said.heard.context.topic, OTHER, None}, _awaited(said)
    if (
        not commands
        and asked
        and asked.rows
        and any(is_called(each, said.text) for _, each in asked.rows.words)
    ):
        # A model is not shown what tells "the card that I paid with" from another.
        return (Answer(asked.name, said.text, form="description"),)
    if said.is_read_by_model or said.heard.pointers.sure or "?" in said.text.rstrip("?"):
        return ()
    starts = [each for each in of_kind(Start, commands) if each.request not in in_hand]
    if any(cues.mentions(said.book.requests[each.request or ""], said.text) for each in starts):
        return ()
    if any(not isinstance(each, Start | SmallTalk) for each in commands) or cues.regrets(
        said.text, is_done=False
    ):
        return ()
    names = [each.name for each in _over_rows(said) if _is_described(said, each)]
    if not names and cues.corrects(said.text) and "?" not in said.text:
        # "Actually red": only the lookup can tell whether that describes a row.
        given = said.agenda.tasks[0].say if said.agenda.tasks else {}
        names = [
            each.name for each in _over_rows(said) if each.rows and each.rows.each and each.name in given
        ]
    return tuple(Answer(name, said.text, form="description") for name in names)


def _awaited(said: Utterance) -> Question | None:
    return said.book.questions.get(said.heard.context.asking or "")


def _read_back(said: Utterance) -> Question | None:
    """The one text that waits for a yes."""
    names = [name for task in said.agenda.tasks if task.offers for name in task.say]
    texts = [each for each in map(said.book.questions.get, names) if each and each.is_text]
    return texts[0] if len(texts) == 1 and said.awaits == "confirm" else None


def _over_rows(said: Utterance) -> list[Question]:
    book, task = said.book, next(iter(said.agenda.tasks), None)
    request = book.requests.get(task.request or "") if task else None
    return [each for name, each in book.questions.items() if each.rows and request and name in request.uses]


def _is_described(said: Utterance, question: Question) -> bool:
    asked, context, text = said.agenda.question, said.heard.context, said.text
    assert question.rows
    known = [row for each in context.records if each.reference == said.current for row in each.rows]
    rows = [row for row in (*known, *context.account.rows) if row.list == question.rows.list]
    if any(is_called(words, text) for _, words in question.rows.words):
        return "?" not in text
    if asked and question is _awaited(said):
        labels = [*(each.label for each in asked.options), *(row.label + row.more for row in rows)]
        return asks_by_price(text) or has_a_word_of(labels, text) or bool(_LIKE_A_KEY.fullmatch(text.strip()))
    if not question.rows.many:
        return "?" not in text and has_a_word_of((row.label + row.more for row in rows), text)
    is_a_change = cues.corrects(text) or cues.adds(text) or said.awaits == "confirm"
    return is_a_change and "?" not in text and bool(by_name([row.label for row in rows], text, (), ()))
