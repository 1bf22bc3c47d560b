"""Has a model write a book, and mend it, until code finds nothing wrong or the rounds are spent."""

import json
from collections.abc import Callable, Mapping
from datetime import datetime
from pathlib import Path

from pydantic import ValidationError

from adapters.models import failures
from adapters.models.answer_text import answer_in
from adapters.models.chat import a_list, an_object
from adapters.models.failures import Failure
from adapters.models.openai_chat import OpenAIChat, Question
from adapters.settings import Settings
from adapters.tools.draft.attempt import Answer, Attempt, examine
from adapters.tools.draft.prose import Prose
from adapters.tools.draft.sample import Shape
from bot.reading.reading import ModelCall

MAX_PROBLEMS = 40
"""Told to the model in one round."""

_TEXT = {"type": "string"}
_SCHEMA = an_object(book=_TEXT, questions=a_list(an_object(quote=_TEXT, question=_TEXT)))
_FOR_A_BOOK = {"owed_model_deadline": 600, "owed_model_max_tokens": 16_384}


def for_drafting(settings: Settings) -> Settings:
    """The defaults are for a customer's turn, and a book takes longer. What is set stands."""
    unset = _FOR_A_BOOK.keys() - settings.model_fields_set
    return settings.model_copy(update={name: _FOR_A_BOOK[name] for name in unset})


class Drafting:
    """Keeps its best attempt, so that a failure or Ctrl-C loses nothing."""

    def __init__(self, name: str, prose: Prose, shapes: Mapping[str, Shape], now: datetime) -> None:
        self._name, self._prose, self._shapes, self._now = name, prose, shapes, now
        self.best: Attempt | None = None
        self.calls: list[ModelCall] = []
        self.rounds = 0

    async def run(self, chat: OpenAIChat, rounds: int, show: Callable[[str], object]) -> None:
        """Raises `Failure` when the model gives no answer."""
        instructions = Path(__file__).with_name("instructions.md").read_text("utf-8")
        last, was_malformed = None, False
        while self.rounds < rounds and (self.best is None or self.best.problems):
            self.rounds += 1
            doing = "mending" if last else "writing"
            show(f"Round {self.rounds} of {rounds}: {chat.model} is {doing} the book")
            message = self._message(last, was_malformed=was_malformed)
            text = await chat.answer(Question(instructions, message, _SCHEMA, chat.model, self.calls))
            try:
                answer, was_malformed = Answer.model_validate_json(answer_in(text)), False
            except ValidationError:
                was_malformed = True
                show("  its answer holds no book")
                continue
            last = examine(answer, self._prose, self._now)
            self.best = max(filter(None, (last, self.best)), key=lambda each: each.merit)
            show(f"  {_outcome(last)}")
        if self.best is None:
            raise Failure(failures.MALFORMED)

    def _message(self, last: Attempt | None, *, was_malformed: bool) -> str:
        parts = {
            "name": self._name,
            "file": self._prose.name,
            "policy": self._prose.text,
            "fields": json.dumps(self._shapes, ensure_ascii=False) if self._shapes else "",
            "your_last_book": last.source if last else "",
            "your_last_questions": "\n".join(each.question for each in last.questions) if last else "",
            "problems": "\n".join(f"- {each}" for each in last.problems[:MAX_PROBLEMS]) if last else "",
            "note": "Your last answer was not one JSON object in the schema." * was_malformed,
        }
        return "\n\n".join(f"<{tag}>\n{text}\n</{tag}>" for tag, text in parts.items() if text)


def _outcome(attempt: Attempt) -> str:
    count = len(attempt.problems)
    problems = f"{count} problem{'s' * (count != 1)}"
    if attempt.coverage is None:
        return f"it does not load: {problems}"
    enforced = f"{attempt.coverage.count('enforced')} of {len(attempt.coverage.sentences)} sentences enforced"
    return f"{problems if count else 'proved'}, with {enforced}"
