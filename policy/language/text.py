"""Free text: a record's, or a customer's. It can be shown and compared, and is never taken for a name."""

import hashlib


class FreeText(str):
    """It is shown as it is, and no model that words a reply may see it (G3)."""

    __slots__ = ()


class Withheld(FreeText):
    """Rules compare it as any other, but this customer is not shown it."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return other == self if isinstance(other, Erased) else super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = FreeText.__hash__


class Erased(FreeText):
    """The digest of a text that is gone. It equals that text, so a decision on it can be derived again."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, str) and digest_of(other) == str(self)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = FreeText.__hash__


def digest_of(text: str) -> str:
    if isinstance(text, Erased):
        return str(text)
    return hashlib.sha256(text.strip().encode(errors="surrogatepass")).hexdigest()[:32]


def erased(text: str) -> dict[str, str]:
    """What stands for it in a decision's input. Nobody can type this."""
    return {"digest": digest_of(text)}
