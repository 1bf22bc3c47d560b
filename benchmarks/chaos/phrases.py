"""What the retail book's replies say, as a customer would take them."""

import re

_ACTS = {
    "a cancellation for": "cancel",
    "cancel": "cancel",
    "a return for": "return",
    "return items from": "return",
    "a change of items for": "change_items",
}
_ON_ORDER = rf"({'|'.join(_ACTS)}) order (#W\d+)"
_NUMBER = r"(\d{4}-\d{4}-\d{4})"


def acts_in(text: str) -> list[tuple[str, str]]:
    """Each with its order."""
    return _found(_ON_ORDER, text)


def promises_in(text: str) -> list[tuple[str, str]]:
    return [*_found(f"you can {_ON_ORDER}", text), *read_back_in(text)]


def read_back_in(text: str) -> list[tuple[str, str]]:
    return acts_in(text.partition("This is what I would request:")[2])


def receipts_in(text: str) -> list[tuple[str, str, str]]:
    """The act, the order and the number of all that is said to be requested."""
    return _found(rf"{_ON_ORDER}[^\n]*? has been requested\. Its number is {_NUMBER}", text)


def requests_nothing(text: str) -> bool:
    """Such a reply can still have receipts, for what someone else has requested."""
    return "I have not requested" in text


def releases_in(text: str) -> list[str]:
    """The numbers that are said to be on their way, after a hold."""
    return re.findall(rf"An agent has confirmed request {_NUMBER}", text)


def is_carried_out(text: str) -> bool:
    return bool(re.search(rf"Request {_NUMBER}, for [^\n]*, has been carried out", text))


def numbers_in(text: str) -> list[str]:
    return re.findall(_NUMBER, text)


def cases_in(text: str) -> list[str]:
    return re.findall(r"your case(?: number is|,) (\d+)", text, re.I)


def _found(pattern: str, text: str) -> list:
    return [(_ACTS[words.lower()], *rest) for words, *rest in re.findall(pattern, text, re.I)]
