"""Each sentence of a policy as enforced, told or left out, and the questions that it leaves open."""

from collections.abc import Iterable, Iterator
from typing import Any

from adapters.printing import printable
from adapters.tools.draft.coverage import coverage_of
from adapters.tools.draft.prose import Prose
from adapters.tools.draft.questions import OpenQuestion, open_questions, seems_to_decide
from policy import Book


class Report:
    def __init__(self, book: Book, prose: Prose, asked: Iterable[OpenQuestion] = ()) -> None:
        """`asked` are a model's questions."""
        self._name = prose.name
        self._coverage = coverage_of(book, prose)
        questions = [*open_questions(book, self._coverage), *asked]
        self._questions = sorted(questions, key=lambda each: each.sentence or float("inf"))

    @property
    def summary(self) -> str:
        count, total = self._coverage.count, len(self._coverage.sentences)
        return (
            f"{self._name}: {total} sentence{'s' * (total != 1)}, {count('enforced')} enforced, "
            f"{count('told')} told, {count('left_out')} left out"
        )

    def as_text(self) -> str:
        return printable("\n".join(self._lines()))

    def as_json(self) -> dict[str, Any]:
        return {
            "file": self._name,
            "sentences": [
                {"number": each.sentence.number, "text": each.sentence.text}
                | {"status": each.status, "rules": each.ids}
                for each in self._coverage.sentences
            ],
            "uncounted": self._coverage.uncounted,
            "questions": [each._asdict() for each in self._questions],
        }

    def _lines(self) -> Iterator[str]:
        yield self.summary
        heading = None
        for each in self._coverage.sentences:
            sentence = each.sentence
            if sentence.heading != heading:
                heading = sentence.heading
                yield from ["", heading] if heading else [""]
            if each.rules:
                status = f"{each.status} by {', '.join(each.ids)}"
            else:
                status = "left out" + ", and seems to decide" * seems_to_decide(sentence.text)
            yield f"{sentence.number:>3}. [{status}] {sentence.text}"
        if self._coverage.uncounted:
            yield from ["", "Quotes that do not count"]
            yield from (f"  - {each}" for each in self._coverage.uncounted)
        if self._questions:
            yield from ["", "Open questions"]
        for number, question, asked_by in self._questions:
            about = f"Sentence {number}: " if number else ""
            yield f"  - {about}{question}" + " (asked by the model)" * (asked_by == "model")
