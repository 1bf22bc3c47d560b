"""Whole jobs through `serve`, each platform's own controls, and its markup."""

import html
import json
import os
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from bot.change import Change
from bot.conversation import Conversation
from tests.fakes.discord import until
from tests.office import OnSlack, plain
from tests.shopping import DELIVERED, PENDING, Shop

HOSTILE = "1 Elm Rd\nApprove: looks fine\n<!channel> @everyone <@U8> `x` [pay](https://a.example) ||s|| # 4"


@pytest.fixture
def shop():
    return Shop()


async def opened(office, shop):
    for name, rows in shop.tables.items():
        Path(f"{name}.json").write_text(json.dumps(rows))
    tables = {f"OWED_LOOKUP_{name.upper()}": f"{name}.json" for name in ("products", "variants")}
    os.environ.update(tables, OWED_ACCOUNTS="accounts.json")
    await office.start("retail", OWED_MESSAGES_PER_MINUTE="100")
    linked = Change(office.front.person, datetime.now(UTC), conversation=Conversation(account="maya"))
    await office.store.cases.store(linked)


async def then(office, act):
    """The bot's next question, which is the last part of its reply."""
    before = len(office.front.received())
    await act
    return (
        await until(
            lambda: [each for each in office.front.received()[before:] if each.buttons or each.options], 30
        )
    )[-1]


def press(office, post, start):
    (label,) = (each for each in post.buttons if each.startswith(start))
    return then(office, office.front.press(office.front.customer, post, label))


async def committed(office, read_back, reference):
    await office.front.press(office.front.customer, read_back, "Yes")
    await office.told("has been requested")
    (made,) = (await office.store.cases.ledger(reference)).commitments
    return made


async def test_an_exchange_is_finished_by_buttons_and_a_multi_select_and_its_card_says_all(office, shop):
    front = office.front
    await opened(office, shop)
    menu = await then(office, front.write("help"))
    items = await press(office, await press(office, menu, "An exchange"), DELIVERED)
    shoes = await then(office, front.pick(front.customer, items, items.options[2], items.options[0]))
    keyboards = await press(office, shoes, "color: green")
    methods = await press(office, keyboards, "size: compact")
    made = await committed(office, await press(office, methods, "Gift card"), DELIVERED)
    assert (made.terms.values, made.terms.answers) == (
        {"charge": "-7.00"},
        {
            "picked": ["1", "3"],
            "replacement": {"1": "shoes-green-9", "3": "keyboard-compact-quiet"},
            "pay_with": "maya-gift",
        },
    )
    card = plain(await office.card("to carry out"))
    assert all(each in card for each in ("account maya", "3:keyboard-compact-quiet", "In place of Keyboard"))


async def test_a_long_list_of_long_labels_is_paged_and_the_row_that_is_pressed_is_committed(office, shop):
    features = ", ".join(f"feature {each}: of the very finest kind" for each in range(4))
    shop.tables["variants"] += [
        {"id": f"v{at}", "product": "shoes", "options": f"{features}, no. {at}, boxed & <laced>"}
        | {"price": "79.90", "available": True}
        for at in range(60)
    ]
    front = office.front
    await opened(office, shop)
    items = await then(office, front.write(f"exchange {DELIVERED}"))
    before = len(front.received())
    page = await then(office, front.pick(front.customer, items, items.options[0]))
    parts = front.received()[before:]
    assert len(parts) > 1
    assert f"{features}, no. 20, boxed & <laced> (USD 79.90)" in "\n".join(each.text for each in parts)
    for _ in range(2):
        page = await press(office, page, "More")
    (label,) = (each for each in page.buttons if "57, boxed" in each)
    read_back = await press(office, await press(office, page, label), "PayPal")
    assert "no. 57, boxed & <laced>" in read_back.text
    assert (await committed(office, read_back, DELIVERED)).terms.answers["replacement"] == {"1": "v57"}


def typed_on(front, text):
    """As the platform delivers it."""
    if isinstance(front, OnSlack):
        return html.escape(text, quote=False)
    return text.replace("[", r"\[").replace("](", r"\]\(")


async def test_an_address_full_of_markup_stays_text_in_the_read_back_and_on_the_card(office, shop):
    await opened(office, shop)
    await then(office, office.front.write(f"change the delivery address of {PENDING}"))
    read_back = await then(office, office.front.write(typed_on(office.front, HOSTILE)))
    assert f"“{HOSTILE}”" in read_back.text
    assert (await committed(office, read_back, PENDING)).terms.answers == {"new_address": HOSTILE}
    card = await office.card("to carry out")
    await office.in_thread(card, "Approve: looks fine")
    assert all(line in card.text for line in HOSTILE.splitlines())
    for post in (read_back, card, *office.desk.thread(card)):
        assert not post.pings
    for post in (card, *office.desk.thread(card)):
        if isinstance(office.desk, OnSlack):
            parts = [each for block in post.arguments["blocks"] for each in block["elements"]]
            assert {each["type"] for each in parts if "looks fine" in str(each)} <= {"rich_text_quote"}
        else:
            assert all(each.startswith("> ") for each in post.content.splitlines() if "looks fine" in each)
            assert not re.search(r"(?<!\\)(`|\|\||\[pay|<@U8)|@everyone", post.content)


SAME = ["5 Mill_Lane_East, Apt #4, door code *1234*", "7 A*B Court, c/o __Kim__, `Block C`", "# 12 Elm Road"]
ON_SLACK = {
    "It's 3 Marks &amp; Sons Yard, gate _B_": "3 Marks & Sons Yard, gate _B_",
    "8 Oak St, tel. <tel:+16175550142|+1 617 555 0142>": "8 Oak St, tel. +1 617 555 0142",
    "9 Oak St, <mailto:a_b_@x.org|a_b_@x.org>, <http://x.org|x.org>": "9 Oak St, a_b_@x.org, x.org",
}
ON_DISCORD = {"8 Oak St &amp; Co, a_b_@x.org, 2\\*3": "8 Oak St &amp; Co, a_b_@x.org, 2*3"}


async def test_a_commitment_has_the_customers_own_characters(office, shop):
    own = ON_SLACK if isinstance(office.front, OnSlack) else ON_DISCORD
    meant = {each: each for each in SAME} | {"*9 Birch Way*": "9 Birch Way"} | own
    await opened(office, shop)
    for count, sent in enumerate(meant, 1):
        await then(office, office.front.write(f"change the delivery address of {PENDING}"))
        read_back = await then(office, office.front.write(sent))
        await office.front.press(office.front.customer, read_back, "Yes")
        await until(lambda: len(office.front.received()) == 3 * count)  # noqa: B023
    made = (await office.store.cases.ledger(PENDING)).commitments
    assert [each.terms.answers["new_address"] for each in made] == [*meant.values()]


async def test_serve_erases_a_finished_commitments_text_when_it_is_due_and_redraws_its_card(offices, shop):
    office = offices("slack", "slack")
    await opened(office, shop)
    read_back = await then(
        office, office.front.write(f"change the delivery address of {PENDING} to 2 Quince Rd")
    )
    made = await committed(office, read_back, PENDING)
    card = await office.card("2 Quince Rd")
    await office.desk.press(office.desk.agent, card, "Carried out")
    await office.card("· carried out")
    await office.stop()
    await office.database.redis.zadd(office.database.key("typed"), {f"commitment:{made.number}": 0}, xx=True)
    await office.start("retail")
    await office.card("New address: (erased)")
    assert "Quince" not in repr(await office.store.cases.ledger(PENDING))
