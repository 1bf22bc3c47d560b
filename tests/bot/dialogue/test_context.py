"""What a model is told of where the conversation stands."""

import json

import pytest

from adapters.redis.log import Log
from tests.customer import everything_in
from tests.talking import GOODS, Talker, do, order, start


def shown(me):
    return json.loads(me.model.asked[-1])


async def test_it_has_the_tasks_the_question_and_the_rows_under_handles(scripted):
    me = scripted(GOODS)
    await me.write("I want a return for ORD-1001", start("return", "r1"))
    await me.write("the thing that boils water", {"do": "answer", "name": "item", "value": "r1.items.3"})
    rows = {"r1.items.1": "Mug set", "r1.items.2": "Desk lamp", "r1.items.3": "Kettle with filter"}
    assert shown(me) == {
        "earlier": ["I want a return for order"],
        "records": [{"id": "r1", "rows": rows}],
        "own": ["r1"],
        "tasks": [{"id": "t1", "request": "return", "record": "r1"}],
        "question": {"asks": "item", "options": [*rows]},
        "message": "the thing that boils water",
    }
    assert me.offered == ["sku-kettle"]


async def test_only_the_last_few_messages_are_given_again(scripted):
    me = scripted("shop")
    texts = [f"a question about {'very ' * each}long windows" for each in range(12)]
    for text in texts:
        await me.write(text, start("policy"))
    earlier = shown(me)["earlier"]
    assert 1 < len(earlier) < 10
    assert earlier == texts[-1 - len(earlier) : -1]


async def expire(me):
    redis = me.database.redis
    for key in await redis.keys(me.database.key("words", "*")):
        assert await redis.ttl(key) > 0
        await redis.expire(key, 0)


async def erase(me):
    await Log(me.database).erase(me.person)


@pytest.mark.parametrize("lose", [expire, erase])
async def test_earlier_messages_go_with_the_store_of_words(database, lose):
    me = Talker(database, "right", "shop")
    await me.write("is there a window for a gift", start("policy"))
    await me.write("and a discount on it", start("discount"))
    assert "gift" in me.model.asked[-1]
    await lose(me)
    await me.write("or an exception", start("exception"))
    assert "earlier" not in shown(me)
    assert "gift" not in await everything_in(database)


async def test_another_customers_messages_are_not_among_them(scripted):
    await scripted("shop", name="other").write("is there a window for a gift", start("policy"))
    me = scripted("shop")
    for _ in range(2):
        await me.write("a discount on it", start("discount"))
    assert shown(me)["earlier"] == ["a discount on it"]


async def test_a_typed_proof_is_not_among_them(scripted):
    me = scripted("airline")
    await me.write("refund OTH900", start("refund", "r1"))
    await me.write("it is under nowak")
    await me.write("and what about a credit", start("travel_credit"))
    assert me.turn.conversation.proven == ("OTH900",)
    assert "nowak" not in repr(me.model.asked).lower()


@pytest.mark.parametrize(
    "label", ["Mug engraved Ashby", "Mug for the ASHBY family", "Ashby's mug", "Mug of ORD-1001"]
)
async def test_a_label_is_shown_without_the_proof_or_the_reference_in_it(scripted, label):
    me = scripted(GOODS, [order(mug=label, lamp="Desk lamp")])
    await me.write("I want a return for ORD-1001", start("return", "r1"))
    seen = me.model.asked[-1].lower()
    assert ("ashby" in seen, "1001" in seen, "mug" in seen) == (False, False, True)


async def test_a_strangers_record_looks_like_one_that_does_not_exist_until_it_is_proved(scripted):
    me, seen = scripted(GOODS, [order(owner="other")]), []
    for reference in ("ORD-9999", "ORD-1001"):
        await me.store.forget(me.person)
        await me.write(f"I want a return for {reference}", start("return", "r1"))
        seen.append(shown(me))
    assert seen == [{"message": "I want a return for order r1"}] * 2
    await me.write("Ashby")
    await me.write("let me go and look in the box", do("hold"))
    assert "Desk lamp" in me.model.asked[-1]


async def test_a_turns_input_starts_as_the_last_one_did_so_that_it_can_be_cached(scripted):
    me = scripted(GOODS)
    await me.write("I want a return for ORD-1001", start("return", "r1"))
    await me.write("the thing that boils water", {"do": "answer", "name": "item", "value": "r1.items.3"})
    first, second = (each.partition("Kettle with filter")[0] for each in me.model.asked)
    assert first == second
