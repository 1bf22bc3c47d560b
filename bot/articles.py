"""What a search of the help centre finds, and what its passages are called."""

from dataclasses import dataclass

from guard.folding import words_of
from guard.passage import Passage


@dataclass(frozen=True, slots=True)
class Found:
    passages: tuple[Passage, ...] = ()
    """The best first. Each may be quoted (G12)."""
    is_sure: bool = False
    """The first answers the question."""

    @property
    def by_handle(self) -> dict[str, Passage]:
        return {f"a{number}": each for number, each in enumerate(self.passages, 1)}


def label_of(passage: Passage) -> str:
    """For a customer, to whom a heading such as "Overview" says too little."""
    has_own_title = passage.title and passage.title != passage.heading
    return f"{passage.title}: {passage.heading}" if has_own_title else passage.heading


def is_title_of(passage: Passage, text: str) -> bool:
    """One word may as well be a name or an answer."""
    words = words_of(text)
    return len(words) > 1 and words == words_of(label_of(passage))


def name_of(passage: Passage) -> str:
    """For a transcript, where it must outlast an edit of the text."""
    return f"{passage.file}#{passage.heading}"
