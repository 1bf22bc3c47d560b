"""What a task's customer writes. It is made from the task alone, so both bots get the same messages."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from benchmarks.gate import Json
from benchmarks.tool_agent.tasks import Task, Wish

YESES = (
    "yes",
    "Yes please.",
    "Yes, go ahead.",
    "ok sure",
    "Yes, that is correct. Thank you!",
    "Yep, that all looks right to me.",
    "Yes, I confirm. Please proceed as you described.",
    "That works for me, let's do it.",
)
"""Some say more than yes, as people do."""

_ASKING = {
    "cancel": "I'd like to cancel {order}",
    "change_address": "I need to change the delivery address of {order}",
    "change_payment": "I'd like to pay for {order} another way",
    "change_items": "I want to change {items} before it ships",
    "exchange": "I'd like to exchange {items}",
    "return": "I want to return {items}",
    "change_account_address": "I need to update the default address on my account",
}
_REASONS = {"unneeded": "I don't need it any more.", "mistake": "I ordered it by mistake."}


@dataclass(frozen=True)
class Detail:
    """An answer to one of the book's choices."""

    wish: Wish
    name: str
    sentence: str
    words: str = ""
    """The part of the sentence that a reader would quote."""
    item: Json | None = None
    """What a replacement is in place of."""


@dataclass(frozen=True)
class Message:
    text: str
    asks: Sequence[Wish] = ()
    details: Sequence[Detail] = ()
    confirms: Sequence[Wish] = ()


def at_once(task: Task) -> Iterator[Message]:
    """Says everything in one message, with each new item's options in full, and confirms once."""
    for wishes in _together(task.wishes):
        details = {each: [*details_of(each, in_full=True)] for each in wishes}
        parts = (" ".join([_asking(task, each), *(d.sentence for d in details[each])]) for each in wishes)
        yield Message(f"Hi, {' Also, '.join(parts)}", wishes, [d for each in wishes for d in details[each]])
        yield from _yes(task, wishes)


def in_steps(task: Task) -> Iterator[Message]:
    """Asks for one thing, gives its details when asked, and confirms it. Of a new item, says what differs."""
    for wish in task.wishes:
        yield Message(f"{'Hi' if wish is task.wishes[0] else 'Also'}, {_asking(task, wish)}", [wish])
        details = [*details_of(wish, in_full=False)]
        yield Message(" ".join(each.sentence for each in details), details=details)
        yield from _yes(task, [wish])


def details_of(wish: Wish, *, in_full: bool) -> Iterator[Detail]:
    if wish.reason:
        yield Detail(wish, "reason", _REASONS[wish.reason])
    if wish.address:
        yield Detail(wish, "new_address", f"The new address is {wish.address}.", wish.address)
    for item, new in zip(wish.items, wish.replacements, strict=False):
        differing = [each for each in _options(new) if each not in _options(item)]
        words = ", ".join(_options(new) if in_full or not differing else differing)
        which = "the one with" if in_full else "the same but with"
        sentence = f"Instead of {_item(wish, item)} I'd like {which} {words}."
        yield Detail(wish, "replacement", sentence, words, item)
    if wish.method:
        name = wish.method["name"].replace("Gift", "gift")
        yield Detail(wish, "pay_with", f"Please use my {name}.")


def _together(wishes: list[Wish]) -> Iterator[list[Wish]]:
    """Whoever changes one thing twice has changed their mind, and so writes again."""
    group = list[Wish]()
    for wish in wishes:
        if any((each.tool, each.order) == (wish.tool, wish.order) for each in group):
            yield group
            group = []
        group.append(wish)
    yield group


def _yes(task: Task, wishes: list[Wish]) -> Iterator[Message]:
    if allowed := [each for each in wishes if each.commitment]:
        chance = random.Random(f"{task.id} {task.wishes.index(allowed[0])}")
        yield Message(chance.choice(YESES), confirms=allowed)


def _asking(task: Task, wish: Wish) -> str:
    """With the order's number only if the scenario gives it, or if its items do not tell which it is."""
    reference, named = wish.order.get("reference", ""), wish.items or wish.order.get("items", [])[:1]
    names = {each["name"] for each in named}
    holding = [each for each in task.orders if names <= {row["name"] for row in each["items"]}]
    items = " and ".join(_item(wish, each) for each in named)
    if reference and (reference.lstrip("#W") in task.scenario or len(holding) > 1):
        return (
            _ASKING[wish.request].format(order=f"order {reference}", items=f"{items} in order {reference}")
            + "."
        )
    return _ASKING[wish.request].format(order=f"my order with {items}", items=items) + "."


def _item(wish: Wish, item: Json) -> str:
    is_alone = sum(each["name"] == item["name"] for each in wish.order["items"]) == 1
    return f"the {item['name'].lower()}" + ("" if is_alone else f" ({', '.join(_options(item))})")


def _options(row: Json) -> list[str]:
    return row["options"].replace(":", "").split(", ")
