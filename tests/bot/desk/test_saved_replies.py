import pytest

from adapters.records import open_records
from bot.conversation import Conversation
from bot.desk.refusal import Refusal
from bot.desk.saved_replies import saved_page, saved_reply, saved_text
from policy import BookError, parse_book
from tests.bot.desk.asking import action, line, lines, with_a_case
from tests.customer import AIRLINE, NOW
from tests.shopping import DELIVERED, Shopper
from tests.talking import shipped

BOOK = parse_book(
    AIRLINE.source
    + """
replies:
  looking: I am looking into {record}, as case {case}.
  Thanks: Thank you for waiting.
  generous: I will refund you in full.
"""
)


async def send(me, name):
    """Returns what the customer gets."""
    await me.agent(await saved_reply(me.desk, action(name)))
    return "\n".join(await me.deliver())


async def test_a_saved_reply_reaches_the_customer_with_its_slots_filled(database):
    me = await with_a_case(database, BOOK, "refund MOF240")
    assert "I am looking into booking MOF240, as case 1." in await send(me, "looking")
    assert "Thank you for waiting." in await send(me, " THANKS ")


@pytest.mark.parametrize(("reference", "is_sent"), [("RFD512", True), ("MOF240", False)])
async def test_a_saved_promise_is_held_unless_it_is_owed(memory, reference, is_sent):
    me = await with_a_case(memory, BOOK, f"refund {reference}")
    assert ("refund you" in await send(me, "generous")) is is_sent
    assert bool((await me.case()).held) is not is_sent


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("lookin", 'unknown saved reply "lookin"; did you mean "looking"'),
        ("looking", "the slot {record}, and this case is about no booking"),
        ("REF-1", "{amount} in REF-1 has no value"),
        ("BRV-1", '(?s)two texts.*"!saved BRV-1 if".*"!saved BRV-1 otherwise"'),
        ("REF-4 but be kind", "unknown saved reply"),
    ],
)
async def test_what_cannot_be_worded_is_refused_with_the_reason(memory, name, reason):
    me = await with_a_case(memory, BOOK)
    with pytest.raises(Refusal, match=reason):
        await saved_reply(me.desk, action(name))


def test_with_no_case_only_a_text_without_slots_can_be_had():
    assert saved_text(BOOK, "brv-1 otherwise", Conversation()).startswith("The bereavement fare is only for")
    with pytest.raises(Refusal, match="no case is open"):
        saved_text(BOOK, "looking", Conversation())


async def test_a_rule_is_sent_with_its_values_where_it_holds(memory):
    me = await with_a_case(memory, AIRLINE, "refund FUT315")
    assert "you can have the CAD 289.00 that you paid" in await send(me, "ref-2")
    with pytest.raises(Refusal, match="not known to hold"):
        await send(me, "REF-1")


async def test_a_rule_tells_nothing_of_a_record_that_is_not_theirs(memory):
    me = await with_a_case(memory, AIRLINE, "refund OTH900")
    assert (await me.case()).reference == "OTH900"
    with pytest.raises(Refusal, match="not known to hold"):
        await send(me, "REF-1")


async def test_a_rule_that_lacks_its_values_for_an_outage_says_so(memory):
    me = await Shopper(memory).link()
    await me.write(f"cancel {DELIVERED}")
    await me.write("agent")
    assert "This one is delivered." in await send(me, "ORD-1")
    me.shop.down.add("records")
    with pytest.raises(Refusal, match=r"A source is down .*records gave no answer"):
        await send(me, "ORD-1")


async def test_the_list_and_the_reply_are_in_the_customers_language(memory):
    shop = shipped("shop")
    book = parse_book(
        shop.source + "\nreplies: {wait: {en: 'Checking {record}.', pl: 'Sprawdzam {reference}.'}}"
    )
    me = await with_a_case(memory, book, "return ORD-1001", records=open_records(shop, now=NOW))
    await me.say("Chcę zwrócić zamówienie ORD-1001")
    listed = await lines(saved_page, me)
    assert line(listed, "wait") == "Sprawdzam ORD-1001."
    assert line(listed, "NO-DISCOUNTS") in await send(me, "no-discounts")
    assert line(listed, "NO-DISCOUNTS").startswith("Nie udzielamy")
    assert line(await lines(saved_page, me, on=None), "wait") == "Checking {record}."


@pytest.mark.parametrize(
    ("replies", "mistake"),
    [
        ("a: About {recrod}.", 'did you mean "record"'),
        ("a b: Hello.", "cannot be a name"),
        ("a:", "has no value"),
        ("a: [x]", "not a list"),
        ("a: {de: Hallo}", "unknown language"),
        ("{hi: Hello., HI: Hello.}", 'could not tell the reply "HI" from "hi"'),
    ],
)
def test_a_mistake_in_a_reply_is_reported_at_its_line(replies, mistake):
    source = f"{AIRLINE.source}replies:\n  {replies}"
    with pytest.raises(BookError, match=rf"book.yaml:{len(source.splitlines())}: .*{mistake}"):
        parse_book(source)


def test_a_reply_cannot_have_a_statements_name():
    with pytest.raises(BookError, match='the reply "window" from "WINDOW"'):
        parse_book(shipped("shop").source + "\nreplies: {window: Hello.}")
