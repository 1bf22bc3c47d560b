"""What code can settle needs no model: a button, an option's number or label, a plain yes or no."""

from datetime import timedelta

from bot.conversation import Agenda, Conversation, Question
from bot.messages import Message
from bot.reading import cues, picks
from bot.reading.commands import (
    Answer,
    AskedStatus,
    Command,
    Confirm,
    Drop,
    NotUnderstood,
    Reconsider,
    TurnPage,
    Unreadable,
    Why,
    Withdraw,
)
from bot.reading.days import day_in
from bot.reading.describing import count_in, is_called
from bot.reading.plain_talk import NO, YES, Shortcut, is_stumped, is_wordy_yes, shortcut, withdraws
from bot.reading.reading import plain_answer
from guard.folding import words_of
from policy import Book

MAX_LENGTH = 4000
FEW_WORDS = 5
"""A message this short may be just a name."""
SKEW = timedelta(seconds=2)
"""How far a platform's clock may lag behind ours."""

_ACKNOWLEDGES = frozenset(
    words_of("ok okay okey k kk alright all right cool great thanks thank you dobrze dobra")
    + words_of("vale de acuerdo gracias daccord merci")
)
"""After "take your time", these are no yes."""
_THANKS = frozenset(words_of("thanks thank thx cheers dziekuje dzieki gracias merci"))
_WANTS_OUT = frozenset(words_of("withdraw cancel stop undo wycofaj retirar cancelar retirer annuler"))

Settled = tuple[tuple[Command, ...], str | None]
"""The commands, of which there are none if a reader is needed, and the language that the message shows."""


def settle(book: Book, conversation: Conversation, message: Message, seen: str) -> Settled:
    """`seen` is the token of the last question that had been posted when the message arrived."""
    question, text = conversation.agenda.question, message.text.strip()
    if message.button is not None:
        # A second press of the button that made a commitment asks after it.
        made = tuple(
            each for each in conversation.yeses.get(message.button, ()) if each in conversation.commitments
        )
        return (AskedStatus(made),) if made else picks.pressed(question, message.button), None
    if len(text) > MAX_LENGTH:
        return (Unreadable("too_long"),), None
    if not text:
        return (Unreadable("attachment" if message.attachments else "empty"),), None
    commands, language = _typed(book, conversation, text)
    seen = question.token if question and seen in question.drafted else seen
    return tuple(each if _follows(each, message, seen) else YES for each in commands), language


def numbers_in(text: str, conversation: Conversation) -> tuple[str, ...]:
    """Those of their own commitments."""
    joined = "".join(words_of(text))
    return tuple(each for each in conversation.commitments if each.replace("-", "") in joined)


def denied(agenda: Agenda) -> str | None:
    """The question that they have just said no to, if nothing else has been asked of them since."""
    names = [name for task in agenda.last for name, said in task.say.items() if said is False]
    return names[-1] if names and (agenda.question is None or agenda.question.is_optional) else None


def _follows(command: Command, message: Message, seen: str) -> bool:
    """A press proves that the question was seen. A typed yes may have been meant for something earlier."""
    if not isinstance(command, Confirm):
        return True
    is_later = all(message.sent_at >= each.at - SKEW for each in command.offers)
    return command.button.startswith(f"{seen}:") and is_later


def _typed(book: Book, conversation: Conversation, text: str) -> Settled:
    question = conversation.agenda.question
    if (numbers := numbers_in(text, conversation)) and sum(map(str.isalpha, words_of(text))) <= FEW_WORDS:
        wants_out = _WANTS_OUT.intersection(words_of(text))
        return (Withdraw(numbers) if wants_out else AskedStatus(numbers),), None
    if question and (commands := picks.typed(book, question, text)):
        return commands, None
    if question and question.kind in ("reference", "proof", "code", "code_for") and is_stumped(text):
        return (Why(),), None
    if question and question.kind == "withdraw" and (is_yes := withdraws(text)) is not None:
        return picks.plainly(picks.in_reply(question, is_yes=is_yes), text), None
    if (
        question
        and book.record.summary
        and words_of(text) == ["cancel", "that"]
        and not _cancels(book, conversation)
    ):
        return (Drop(),), None
    found = shortcut(text, " ".join(words_of(book.record.called[book.languages[0]])))
    if not found and question and question.offers and _accepts(book, question, text):
        found = Shortcut(YES)
    if found and (commands := _in_context(book, conversation, found, text)):
        return commands, found.language if found.language in book.languages else None
    if question and question.kind == "answer" and (answer := _answer(book, question, text)):
        return (answer,), None
    return () if words_of(text) else (NotUnderstood(),), None


def _accepts(book: Book, question: Question, text: str) -> bool:
    """A yes that says more, or names the act. "The address looks right" could be said of the old one."""
    rest = picks.without_the_acts(book, question, text)
    return (
        shortcut(rest) == Shortcut(YES)
        or is_wordy_yes(text, must_be_firm=question.is_on_hold)
        or is_wordy_yes(rest, must_be_firm=True)
    )


def _answer(book: Book, question: Question, text: str) -> Answer | None:
    name, *row = question.about
    if name in book.questions:
        day, rest = day_in(text) if book.questions[name].type.kind == "date" else ("", text)
        return plain_answer(book, name, text if words_of(rest) else day)
    is_all = {"all", "both"} & {*words_of(text)[:1]} and len(words_of(text)) <= 3
    count = str(question.options[-1].value) if is_all else count_in(text)
    return Answer(name, count, about=row[0]) if count and row else None


def _in_context(book: Book, conversation: Conversation, found: Shortcut, text: str) -> tuple[Command, ...]:
    agenda, command = conversation.agenda, found.command
    question = agenda.question
    if command == Reconsider() and denied(agenda):
        return ()
    if command == YES and question and question.is_on_hold and _ACKNOWLEDGES.issuperset(words_of(text)):
        return (YES,)
    if command == NO and agenda.is_fresh and not question and not _THANKS.intersection(words_of(text)):
        # Just after a receipt, "no" is regret, and "no thanks" a goodbye.
        return (Drop(),)
    if command in (YES, NO) or (command == Reconsider() and question):
        return picks.plainly(picks.in_reply(question, is_yes=command != NO), text)
    match command:
        case Drop() if (
            not agenda.tasks and not agenda.made and (answers := _other_answers(book, agenda, text))
        ):
            return answers
        case Drop() if question and _may_answer(book, question, text):
            return ()
        case Drop() if question and question.kind == "answer" and words_of(text)[-1] == "no":
            return picks.in_reply(question, is_yes=False)
        case Drop() if not (question or agenda.tasks or agenda.made):
            # "I changed my mind" is also how a return is asked for.
            return () if "changed" in words_of(text) or "want" in words_of(text) else (command,)
        case Withdraw() if not conversation.commitments:
            return (Drop(),) if agenda.tasks else ()
        case TurnPage() if not question or found.language not in {
            "en",
            *(each[:2] for each in book.languages),
        }:
            # "Suite" turns a page in French, and in English may be what was asked for.
            return ()
        case AskedStatus() if not agenda.is_fresh and _may_be_of_the_record(book, text):
            return ()
        case AskedStatus() if cues.asks_how_long(text) and not (conversation.commitments or agenda.reference):
            # With nothing in hand, "when do I get my money back?" asks about the policy.
            return ()
        case AskedStatus():
            return (AskedStatus(how_long=cues.asks_how_long(text)),)
    return (command,)


def _cancels(book: Book, conversation: Conversation) -> bool:
    """Whether "cancel that" could ask for what is in hand, and not for an end to it."""
    requests = [book.requests.get(each.request or "") for each in conversation.agenda.tasks]
    return not requests or any(each is None or cues.mentions(each, "cancel that") for each in requests)


def _may_be_of_the_record(book: Book, text: str) -> bool:
    """Where the book shows a record's facts, "where is it?" may ask for those."""
    shows = any(each.shows and each.needs_record for each in book.requests.values())
    return shows and " ".join(words_of(text)).endswith(("where is it", "wheres it"))


def _other_answers(book: Book, agenda: Agenda, text: str) -> tuple[Answer, ...]:
    """ "Then I don't need it", after one reason was refused, gives another."""
    given = {name: said for task in agenda.last for name, said in task.say.items()}
    return tuple(
        Answer(name, value)
        for name, question in book.questions.items()
        for value, words in question.words.items()
        if given.get(name, value) != value and not question.is_claim and is_called(words, text, denied=True)
    )[:1]


def _may_answer(book: Book, question: Question, text: str) -> bool:
    """ "I changed my mind" answers "Why are you cancelling?" """
    if question.kind != "answer" or not (asked := book.questions.get(question.about[0])):
        return False
    texts = [
        *asked.ask.values(),
        *(each for words in asked.words.values() for group in words.values() for each in group),
    ]
    said = {word for word in words_of(text) if len(word) > 3} - {
        "want",
        "would",
        "like",
        "that",
        "this",
        "dont",
    }
    return not said.isdisjoint(words_of(" ".join(texts))) and "never" not in said
