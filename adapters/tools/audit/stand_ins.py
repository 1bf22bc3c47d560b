"""What a transcript has in place of someone's words: a text that the bot takes as it took theirs."""

from collections.abc import Sequence

from adapters.redis.log import Entry
from adapters.tools.audit.disguise import Disguise
from bot.conversation import Option
from bot.log import heard_in
from bot.reading.masking import Masking
from bot.reading.naming import named as find_named
from bot.reading.picks import typed_option
from bot.reading.plain_talk import is_hedged, shortcut
from bot.reading.pointers import MARK, pointers_in
from bot.reading.reading import usable_answers
from bot.reading.shortcuts import FEW_WORDS, MAX_LENGTH
from guard.folding import words_of
from policy import Book

SHORT, LONG = "(message)", "(a longer message, whose words are left out)"
QUESTION = "(a question, whose words are left out)?"

_PHRASES = {
    "en": ("agent", "are you a bot", "hello", "thanks", "bye", "yes", "no", "unlink", "never mind", "help",
           "why", "status", "one sec", "say that again", "no wait yes", "withdraw my request",
           "more", "previous"),
    "pl": ("konsultant", "czy jesteś botem", "dzień dobry", "dziękuję", "do widzenia", "tak", "nie", "odłącz",
           "nieważne", "pomoc", "dlaczego", "jaki status"),
    "es": ("un agente", "eres un bot", "hola", "gracias", "adiós", "desvincular", "ayuda", "por qué",
           "novedades", "repita", "retirar mi solicitud", "más", "anterior"),
    "fr": ("un conseiller", "êtes-vous un bot", "bonjour", "merci", "au revoir", "dissocier", "aide",
           "pourquoi", "du nouveau", "répétez", "retirer ma demande", "suite", "précédent"),
}  # fmt: skip
_BY_COMMAND = {"Why": "I do not know", "AskedStatus": "status", "NotUnderstood": "?"}
_BY_SHORTCUT = [(shortcut(phrase), phrase) for phrases in _PHRASES.values() for phrase in phrases]


def for_agent(entry: Entry) -> str:
    """The desk holds a reply in brackets, which may be a note."""
    return "(a reply that was held)" if entry.get("held") else "A reply, whose words are left out."


def for_customer(book: Book, entry: Entry, words: str, buttons: Sequence[str], disguise: Disguise) -> str:
    """`buttons` are the last that they were shown."""
    text = words.strip()
    named = _named(book, text, disguise)
    unread = " ".join([SHORT if len(words_of(text)) <= FEW_WORDS else LONG, *named])
    if len(text) > MAX_LENGTH:
        return "x" * (MAX_LENGTH + 1)
    if "found" in entry and (entry["sources"] or "Suggest" in entry["heard"]):
        return " ".join([QUESTION, *named])
    if not text or entry["reading"]:
        return text and unread
    options = [Option(each, "nothing") for each in buttons]
    if picked := typed_option(options, text):
        is_label = words_of(text) == words_of(picked.label)
        return _as_plain(picked.label, text, picked.label) if is_label else str(options.index(picked) + 1)
    found = shortcut(text)
    if phrase := next((phrase for each, phrase in _BY_SHORTCUT if each == found), None):
        return _as_plain(phrase, text)
    heard = {*heard_in(entry)}
    if phrase := _BY_COMMAND.get("".join(heard)):
        return phrase
    if not heard <= {"Start", "Answer", "Use", "Choose", "Confirm", "Quote"}:
        return unread
    if usable_answers(book, dict.fromkeys(book.questions, text)):
        # All of it is a number, a date or one of the book's values.
        return text
    picks = find_named(buttons, text, asked=True)
    if heard == {"Choose"} and (picks.wanted or picks.excluded):
        # A number or a bare label would be a yes to it.
        lead, places = ("only", picks.wanted) if picks.wanted else ("not", picks.excluded)
        return f"{lead} {' and '.join(disguise.text(buttons[each]) for each in places)}"
    if picks.is_bare and picks.wanted and not (named and "Use" in heard):
        numbers = ", ".join(str(each + 1) for each in picks.wanted)
        return buttons[picks.wanted[0]] if len(picks.wanted) == 1 else numbers
    return " ".join(named) or ("yes" if heard == {"Confirm"} else unread)


def _named(book: Book, text: str, disguise: Disguise) -> list[str]:
    """Its references and items. A reference that was meant as a record, or ruled out, still reads so."""
    masking, called = Masking(book, text), book.record.called[book.languages[0]]
    references = masking.spotted("").references
    pointers = pointers_in(book, masking.spotted(lambda each: f"{MARK}{(*references, each).index(each)}"))
    leads = {disguise.reference(each): f"{called} {{}}" for each in pointers.sure}
    leads |= {disguise.reference(each): f"not {called} {{}}," for each in pointers.excluded}
    return [leads.get(each, "{}").replace("{}", each) for each in disguise.named_in(text)]


def _as_plain(phrase: str, text: str, label: str = "") -> str:
    """A hedged yes commits nothing, so its stand-in must not."""
    return f"{phrase}?" if is_hedged(text, label) else phrase
