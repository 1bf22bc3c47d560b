from decimal import Decimal

import pytest

from adapters.redis.cards import Cards
from bot.case import Agent
from bot.desk.actions import Action, Subject
from bot.desk.bulk import close_many
from bot.desk.commands import from_post
from bot.desk.evidence import evidence_lines
from bot.desk.queue import DeskQueue
from bot.desk.refusal import Refusal
from bot.desk.thread import thread_of
from bot.desk.topic import asked_in
from bot.messages import Attachment
from tests.customer import Customer, reads

ANA = Agent("terminal:Ana", "Ana")
CASE = Subject("case", "1")


@pytest.fixture
async def me(database):
    me = Customer(database)
    await me.say("Can I get my money back for MOF240?", reads("refund"))
    await me.say("agent")
    return me


async def many(database, count, **oversight):
    customers = [Customer(database, name=f"c{n}", **oversight) for n in range(1, count + 1)]
    for each in customers:
        await each.say("agent")
    return customers


async def test_an_assigned_case_is_the_colleagues_and_the_bot_is_silent(me):
    entry = await me.agent("!assign Ben she is upset")
    assert entry["move"]["agent"]["name"] == "Ben"
    assert (await me.say("refund RFD512")).posts == ()
    assert "upset" not in "".join(me.heard)
    with pytest.raises(Refusal, match="Ben has case 1"):
        await me.agent("Hello")


async def test_only_its_agent_or_a_lead_transfers_a_case(me):
    await me.agent("!take")
    with pytest.raises(Refusal, match="Ana has case 1"):
        await me.agent("!transfer me", name="Ben")
    await me.agent("!transfer Ben")
    await me.agent("!transfer Cy", name="Lea", is_lead=True)
    assert (await me.case()).agent.name == "Cy"


async def test_where_there_are_leads_only_they_approve(database):
    me = Customer(database, has_leads=True, approve_above=Decimal(1))
    await me.say("refund RFD512", reads("refund"))
    (made,) = (await me.say("yes")).commitments
    with pytest.raises(Refusal, match="approval of a lead"):
        await me.agent("!approve", made.number)
    await me.agent("!approve", made.number, "Lea", is_lead=True)
    assert [each.status for each in await me.ledger("RFD512")] == ["requested"]


async def test_a_priority_moves_a_case_in_the_queue(database):
    first, _ = await many(database, 2)
    await first.agent("!priority High", on=2)
    assert [each.number for each in await first.store.cases.open()] == [2, 1]
    with pytest.raises(Refusal, match="low, normal, high, urgent"):
        await first.agent("!priority asap")


async def test_a_reopened_case_is_its_agents_and_the_customer_is_told(me):
    await me.agent("!close")
    assert (await me.agent("!reopen", name="Ben"))["move"]["from"] == "closed"
    await me.deliver()
    await me.agent("One more thing.", name="Ben")
    await me.deliver()
    assert me.heard[-2:] == [
        "Your case, 1, has been opened again.",
        "Ben (agent): One more thing.",
    ]
    assert (await me.say("refund RFD512")).conversation.state == "with_agent"


async def test_no_case_is_reopened_beside_another(me):
    await me.agent("!close")
    await me.say("agent")
    with pytest.raises(Refusal, match="has an open case, 2"):
        await me.agent("!reopen")


async def close(desk, text, agent=ANA):
    page = await close_many(desk, from_post(Action(text, agent, ""), text))
    return [f"{each.label}: {each.text}" for each in page.lines]


async def test_many_cases_close_at_once_and_what_is_skipped_is_named(database):
    customers = await many(database, 6)
    me = customers[0]
    await me.agent("!priority urgent", on=3)
    await me.agent("!take", on=4, name="Ben")
    assert await close(me.desk, "!close 1, 2-4 and #6 9") == [
        "Closed 3: 1, 2, 6",
        "Skipped: Case 3 is urgent, so close it by itself.",
        "Skipped: Ben has case 4. To take it, return it to the queue first.",
        'Skipped: There is no case "9".',
    ]
    assert ["closed" in "".join(await each.deliver()) for each in customers] == [
        True,
        True,
        False,
        False,
        False,
        True,
    ]


@pytest.mark.parametrize(
    "text", ["!close 1-999999", "!close 2-1", "!close 1 after 2 days", "!close 1 2 but not 3"]
)
async def test_a_list_that_is_not_plain_closes_nothing(database, text):
    me, *_ = await many(database, 3)
    with pytest.raises(Refusal, match="Nothing was closed"):
        await close(me.desk, text)
    assert len(await me.store.cases.open()) == 3


async def test_where_there_are_leads_only_they_close_many(database):
    me, _ = await many(database, 2, has_leads=True)
    await me.agent("!take", name="Ben")
    with pytest.raises(Refusal, match="Only a lead"):
        await close(me.desk, "!close 1 2")
    assert await close(me.desk, "!close 1-2", Agent("terminal:Lea", "Lea", True)) == ["Closed 2: 1, 2"]


async def test_the_queue_says_what_each_asked_and_its_pages_hold_every_case_once(me, database):
    await many(database, 24)
    queue = DeskQueue(me.desk, Cards(database))
    pages = [await queue.page(ANA, each) for each in ("", "2", "page 3", "99")]
    assert pages[0].lines[0].text.endswith("MOF240 · “Can I get my money back for MOF240?”")
    assert [line.label for page in pages[:3] for line in page.lines[:-1]] == [
        f"Case {n}" for n in range(1, 26)
    ]
    assert [[each.label for each in page.buttons[2:]] for page in pages] == [
        ["Next page"], ["Previous page", "Next page"], ["Previous page"], ["Previous page"]
    ]  # fmt: skip


async def test_history_is_marked_and_dated_and_pings_only_the_agent_who_has_the_case_now(me):
    for text, name in [("!take", "Ana"), ("I will refund you.", "Ana"), ("!close", "Ana")]:
        await me.agent(text, name=name)
    await me.say("agent")
    for text, name in [("!take", "Ben"), ("!requeue", "Ben"), ("!take", "Cy")]:
        await me.agent(text, 2, name)
    second = Subject("case", "2")
    (page,) = thread_of(second, await me.store.cases.entries(second), is_new=True)
    labels = [each.label for each in page.lines]
    history = page.lines[1 : labels.index("Now")]
    assert (labels[0], page.buttons) == ("Earlier", ())
    assert all(each.at for each in history if each.label == "Customer")
    assert [each.ping for each in page.lines if each.ping] == ["terminal:Cy"]


async def test_a_thread_that_is_posted_again_has_no_buttons_for_what_is_settled(me):
    for text in ("I will refund you.", "!discard", "I will refund you in full."):
        await me.agent(text)
    pages = [*thread_of(CASE, await me.store.cases.entries(CASE), is_new=True, is_repost=True)]
    assert [len(each.buttons) for each in pages] == [2]


async def test_a_claim_to_verify_comes_with_what_they_said_and_sent(database):
    me = Customer(database)
    await me.say("hello")
    await me.say("FUT315, my father died on Monday", reads("bereavement_fare", say={"bereavement": True}))
    (made,) = (await me.say("yes")).commitments

    async def evidence():
        entries = await me.store.cases.entries(Subject("commitment", made.number))
        return [(each.label, each.text) for each in evidence_lines(made, entries)]

    said = ("They said", "FUT315, my father died on Monday")
    assert await evidence() == [said, ("Evidence", "they have sent no file")]
    await me.say("", attachments=1, files=(Attachment("certificate.pdf", "url"),))
    assert await evidence() == [said, ("Evidence, 1 in the thread", "certificate.pdf")]


async def test_the_topic_is_what_they_last_wanted_and_not_their_calls(database):
    me = Customer(database)

    async def topic():
        return asked_in(await me.store.cases.entries(CASE), 1)

    for text, readings in [
        ("hi", []),
        ("my suitcase is broken", [reads()]),
        ("a person", []),
        ("hello?", []),
    ]:
        await me.say(text, *readings)
    assert await topic() == "my suitcase is broken"
    await me.agent("!handback")
    await me.say("You will hear from my lawyer", reads())
    assert await topic() == "You will hear from my lawyer"
