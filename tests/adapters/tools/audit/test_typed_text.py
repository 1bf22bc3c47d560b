"""G3: the log has only a digest of typed text, and the text goes with the words."""

import io
import json
from datetime import timedelta

import pytest

from adapters.redis.books import Books
from adapters.redis.typed_text import TypedText
from adapters.tools.audit.deriving import Tally, appeal, difference, differences
from adapters.tools.audit.exporting import archive, write_csv
from adapters.tools.audit.history import Archive, Query, Stored
from adapters.tools.reports import audit_page
from bot.desk.actions import Subject
from bot.desk.thread import lines_of
from tests.customer import everything_in
from tests.shopping import DELIVERED, OTHER_PENDING, PENDING, RETAIL, Shopper, retail_with

ALL = Query()
ADDRESS = 'Flat "2"\n12 Quince Road, Leeds'
TOLD = retail_with(
    "    text: The address can be changed while an order is pending.",
    "    if: new_address != address\n    values: {to: new_address}\n    text: It will go to {to}.\n"
    "    otherwise: {forbidden: change_address, text: It goes there already.}",
)


async def shopper(database, book=RETAIL, **options):
    await Books(database).keep(book)
    return await Shopper(database, book, **options).link()


async def move(me, text=ADDRESS):
    """Types it for an order, sees it there, and picks it for the account."""
    await me.ask_for("change_address", PENDING)
    await me.write(text)
    await me.write("yes")
    await me.ask_for("change_account_address")
    await me.pick(text)
    await me.write("yes")
    assert text in await me.ask_for("order_status", PENDING)
    assert text in await me.ask_for("account_details")
    return [each["number"] for each in me.made]


async def logged(me):
    return [each async for each in Stored(me.database).entries(ALL)]


async def verified(history):
    tally = Tally()
    assert [each async for each in differences(history, ALL, None, tally)] == []
    return tally.derived


async def expire_words(database):
    await database.redis.delete(*await database.redis.keys(database.key("words", "*")))


@pytest.mark.parametrize("book", [RETAIL, TOLD], ids=["retail", "a rule reads and tells it"])
async def test_erasing_leaves_no_typed_text_in_redis_and_every_decision_is_still_derived(database, book):
    me = await shopper(database, book)
    numbers = await move(me)
    await me.ask_for("exchange", DELIVERED, ("1", "2"), "shoes-grey-9", "bottle-glass-500", "maya-visa")
    await me.write("yes")
    await me.ask_for("catalogue", "lamp")
    await me.ask_for("change_address", OTHER_PENDING, ADDRESS)
    history = Stored(database)
    assert "Quince" not in json.dumps(await logged(me))
    derived = await verified(history)
    assert derived > 10

    assert (await history.log.erase(me.person)).needed == sorted(numbers)
    assert [each.terms.answers for each in await me.ledger(PENDING)] == [{"new_address": ADDRESS}]
    for number in numbers:
        await me.agent("!done", on=number)
    await TypedText(database).expire(me.now + timedelta(days=30))
    await me.deliver()
    assert "Quince" not in await everything_in(database)
    assert await verified(history) == derived


async def test_typed_text_expires_with_the_words_though_nobody_erases_it(database):
    me = await shopper(database)
    for number in await move(me):
        await me.agent("!done", on=number)
    await me.ask_for("change_address", OTHER_PENDING, ADDRESS)
    await TypedText(database).expire(me.now + timedelta(days=29))
    assert (await me.ledger(PENDING))[0].terms.answers == {"new_address": ADDRESS}
    await expire_words(database)
    await TypedText(database).expire(me.now + timedelta(days=30))
    assert "Quince" not in await everything_in(database)
    assert not await database.redis.exists(database.key("typed"))
    assert await verified(Stored(database))
    assert (await me.store.cases.view(me.person)).conversation.account == "maya"


async def test_a_commitment_keeps_its_text_past_the_words_until_it_is_carried_out(memory):
    me = await shopper(memory)
    number, _ = await move(me)
    await TypedText(memory).expire(me.now + timedelta(days=40))
    assert (await me.ledger(PENDING))[0].terms.answers == {"new_address": ADDRESS}
    await me.agent("!void", on=number)
    await TypedText(memory).expire(me.now + timedelta(days=40, hours=1))
    assert "Quince" not in repr(await me.ledger(PENDING))


async def test_an_erased_fact_still_compares_until_the_record_shows_it(memory):
    me = await shopper(memory, TOLD)
    for number in await move(me):
        await me.agent("!done", on=number)
    await Stored(memory).log.erase(me.person)
    assert "Delivery address: a text that has been erased" in await me.ask_for("order_status", PENDING)
    await me.ask_for("change_address", PENDING)
    assert not any(len(each) == 32 for each in me.options)
    assert "It goes there already" in await me.write(ADDRESS)
    me.shop.row("records", PENDING)["address"] = ADDRESS
    assert ADDRESS in await me.ask_for("order_status", PENDING)
    assert (await me.store.cases.ledger(PENDING)).lag.pending == ()


async def test_a_draft_and_its_cancellation_keep_no_typed_text_after_erasure(database):
    me = await shopper(database, shadow=True)
    await me.ask_for("change_address", PENDING)
    await me.write(ADDRESS)
    await Stored(database).log.erase(me.person)
    assert "Quince" not in await everything_in(database)
    await me.ask_for("change_address", PENDING)
    await me.write(ADDRESS)
    await me.agent("!take")
    taken = (await me.store.cases.entries(Subject("case", "1")))[-1]
    assert ADDRESS in taken["cancelled"][-1]
    await Stored(database).log.erase(me.person)
    assert "Quince" not in await everything_in(database)


async def test_a_thread_and_an_appeal_show_the_text_only_while_the_words_are_kept(memory):
    me = await shopper(memory)
    await me.ask_for("change_address", PENDING)
    read_back = await me.write(ADDRESS)
    history = Stored(memory)
    (entry,) = await history.with_words((await logged(me))[-1:])
    assert (entry["text"], entry["inputs"][0]["say"]) == (read_back, {"new_address": ADDRESS})
    assert lines_of(entry)[-1].text == read_back
    assert "Quince" not in await audit_page(history, ALL, with_words=False)
    assert "Quince" in await audit_page(history, ALL, with_words=True)
    await expire_words(memory)
    (entry,) = await history.with_words((await logged(me))[-1:])
    explained = "\n".join(appeal(entry, RETAIL))
    assert ("Quince" in explained, "new_address=[typed text " in explained) == (False, True)
    assert "it is the same" in explained


@pytest.mark.parametrize("text", ["1", "no", "pending", "order", "Yes"])
async def test_a_very_short_text_is_swapped_only_where_an_answer_stands(memory, text):
    me = await shopper(memory, retail_with("    min: 5\n", ""))
    await me.write("agent")
    await me.agent(f"!grant change_address record={PENDING} new_address={text}")
    await me.agent("!close")
    await me.ask_for("order_status", PENDING)
    shown = (await logged(me))[-1]
    assert "Delivery address: [typed text " in shown["text"]
    assert all(
        each in shown["text"] for each in (f"For order {PENDING}:", "(color: blue, size: M)", "USD 18.00")
    )
    record = shown["inputs"][0]["record"]
    assert (record["status"], record["items"][0]["id"], [*record["address"]]) == ("pending", "1", ["digest"])
    await me.ask_for("cancel", PENDING, "mistake")
    assert (await logged(me))[-1]["buttons"] == ["Yes", "No"]
    assert await verified(Stored(memory))


async def test_a_shown_fact_or_a_digest_that_was_altered_is_found(memory):
    me = await shopper(memory)
    await move(me)
    entry = next(each for each in await logged(me) if "total" in str(each.get("decisions")))
    decision, given = entry["decisions"][0], entry["inputs"][0]
    for name, other in (("total", "1.00"), ("address", {"digest": "0" * 32})):
        altered = decision | {"shown": decision["shown"] | {name: other}}
        assert difference(altered, given, RETAIL).startswith(name)


async def test_exports_name_the_account_and_have_no_typed_text(memory, tmp_path):
    me = await shopper(memory)
    for number in await move(me):
        await me.agent("!done", on=number)
    history, sheet = Stored(memory), io.StringIO()
    await write_csv(history, history.entries(ALL), sheet, with_words=False)
    rows = [each for each in sheet.getvalue().splitlines() if number in each]
    assert [",account maya,change_account_address," in each for each in rows] == [True, True]
    assert len([each async for each in history.entries(Query(record=PENDING))]) > 1
    await archive(history, me.now + timedelta(days=1), path := tmp_path / "old.jsonl")
    assert "Quince" not in sheet.getvalue() + path.read_text()
    assert "ACCOUNT:" not in sheet.getvalue() + path.read_text()
    assert await verified(Archive(path))
