"""A piece of the help centre, which is quoted as it stands and never reworded (G12)."""

import hashlib
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Passage:
    """The text under one heading."""

    file: str
    """Its path within `articles/`, with forward slashes."""
    heading: str
    """The article's title, for the text that comes before any heading."""
    title: str
    """The article's. It is empty if the article has none."""
    link: str | None
    text: str
    """Plain text, with a line for each paragraph, entry of a list and row of a table."""
    line: int | None = None
    digest: str = field(init=False)
    """Of all that a customer is shown, so it stays the same when the passage only moves."""

    def __post_init__(self) -> None:
        shown = "\0".join((self.title, self.heading, self.link or "", self.text))
        object.__setattr__(self, "digest", hashlib.sha256(shown.encode()).hexdigest()[:16])
