"""A conversation with rows, text and an account becomes a transcript that replays, without their values."""

from pathlib import Path

import pytest

from adapters.redis.books import Books
from adapters.tools.audit.extracting import extract
from adapters.tools.audit.history import Query
from adapters.tools.replay.running import Replayer
from tests.shopping import DELIVERED, PENDING, RETAIL, Shopper
from tests.talking import answer, start

PRIVATE = ("Quince", "Alder", "maya", "4417", "0094001", "W100000", "Running", "shoes-")


async def by_buttons(me):
    await me.write("help")
    for label in ("An exchange of delivered items", None):
        label = label or me.turn.posts[-1].buttons[0].label
        me.turn = await me.press(me.turn, label)
    first, _, third = me.turn.posts[-1].buttons[:3]
    me.turn = await me.say(f"{first.label}, {third.label}", button=f"{first.value},{third.value}")
    await me.pick("shoes-green-9")
    await me.pick("keyboard-full-clicky")
    await me.pick("maya-visa")
    me.shop.row("variants", "shoes-green-9")["price"] = "99.90"
    assert "USD\xa026.00" in (await me.write("yes")).replace("USD ", "USD\xa0")
    await me.write("yes")
    return ["exchange"]


async def by_typing(me):
    await me.write(f"change the delivery address of {PENDING}")
    await me.write("Flat 2\n12 Quince Road")
    await me.write("yes")
    await me.ask_for("change_account_address", "Flat 2\n12 Quince Road")
    await me.write("yes")
    await me.ask_for("account_details")
    await me.write(f"where is my order {PENDING}")
    await me.write(f"return the keyboard from {DELIVERED}")
    await me.write("to my gift card")
    await me.write("yes")
    return ["change_address", "change_account_address", "return"]


async def by_one_word(me):
    for line in (f"exchange the shoes on {DELIVERED}", "1", "visa", "yes"):
        await me.write(line)
    return ["exchange"]


async def by_a_model(me):
    await me.write(
        f"Please swap the shoes on {DELIVERED}", start("exchange", "r1"), answer("picked", "r1.items.1")
    )
    await me.write("something in purple", answer("replacement", "purple"))
    await me.write("the green pair would be nice", answer("replacement", "green"))
    await me.write("on the card that ends in 4417", answer("pay_with", "o1"))
    await me.write("yes")
    await me.write(
        f"and send {PENDING} to 12 Quince Road",
        start("change_address", "r1"),
        answer("new_address", "12 Quince Road"),
    )
    await me.write("yes")
    return ["exchange", "change_address"]


async def by_an_agent(me):
    await me.write("agent")
    await me.agent(
        f"!grant exchange record={DELIVERED} picked=1 replacement=1:shoes-grey-9 pay_with=maya-visa"
    )
    number = (await me.agent('!grant change_account_address new_address="12 Quince Road"'))["commitments"][0][
        "number"
    ]
    await me.agent("!done", on=number)
    return ["exchange", "change_account_address"]


@pytest.mark.parametrize("with_words", [False, True])
@pytest.mark.parametrize("talk", [by_buttons, by_typing, by_one_word, by_a_model, by_an_agent])
async def test_a_whole_job_replays_to_the_same_commitments(memory, talk, with_words):
    await Books(memory).keep(RETAIL)
    me = await Shopper(memory, has_model=talk is by_a_model).link()
    acts, path = await talk(me), Path("job.yaml")
    result = await extract(memory, None, Query(conversation=me.person), path, with_words=with_words)
    written = path.read_text("utf-8")
    assert not result.failures, written
    assert [each for each in PRIVATE if each in written and not (with_words and each == "4417")] == []
    played, _ = (await Replayer().replay(path)).turns[-1]
    assert [each.terms.act for each in played.commitments] == acts
    assert [each.terms.values for each in played.commitments][: len(me.made)] == [
        each["values"] for each in me.made
    ]
