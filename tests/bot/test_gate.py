"""The gate on the bot's own ledger, in a real Redis (G10, G11)."""

import asyncio
import io
import json
import uuid
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import pytest

from adapters.app.assembly import assemble
from adapters.records import open_records
from adapters.redis.books import Books
from adapters.redis.cases import Cases
from adapters.redis.database import open_database
from adapters.redis.gate import GateLedger
from adapters.settings import Settings
from adapters.tools.audit import exporting
from adapters.tools.audit.deriving import Tally, appeal, differences
from adapters.tools.audit.history import Archive, Query, Stored
from adapters.tools.reports import audit_page
from adapters.webhook.endpoint import Trouble
from adapters.webhook.sender import WebhookSender
from bot.desk.actions import Subject
from bot.desk.cards import commitment_card
from bot.desk.figures.period import Period
from bot.desk.figures.tally import figures_of
from bot.desk.refusal import Refusal
from bot.desk.thread import thread_of
from bot.gate import Call, Gate, NotDone, NotSent
from bot.oversight import Oversight
from bot.records import RecordsDown
from policy import load_book, parse_book
from tests.customer import NOW, Customer, everything_in, reads
from tests.fakes.redis_server import RedisServer

RETAIL = load_book("retail")
ORDER = "#W1000001"
CANCEL = Call("cancel_pending_order", {"order_id": ORDER, "reason": "no longer needed"}, "maya")
READ = Call("get_order_details", {"order_id": ORDER}, "maya")
RETURN = Call(
    "return_delivered_order_items",
    {"order_id": "#W1000002", "item_ids": ["shoes-grey-8"], "payment_method_id": "maya-visa"},
    "maya",
)


def changed(call, **arguments):
    return replace(call, arguments={**call.arguments, **arguments})


def move_to(street):
    place = {"address1": street, "city": "Erie", "state": "PA", "zip": "16501", "country": "USA"}
    return Call("modify_pending_order_address", {"order_id": ORDER, **place}, "maya")


class Tool:
    """Counts its runs. With `waits`, each lasts until `release` is set."""

    def __init__(self, raises=None, waits=False):
        self.runs, self._raises, self._waits = 0, raises, waits
        self.started, self.release = asyncio.Event(), asyncio.Event()

    async def __call__(self):
        self.runs += 1
        self.started.set()
        await (self.release.wait() if self._waits else asyncio.sleep(0.01))
        if self._raises:
            raise self._raises
        return "the result"


class Webhook:
    url = "http://127.0.0.1/unused"

    def __init__(self):
        self.received = []

    async def post(self, key, *event) -> Trouble | None:
        self.received.append(key)


def gate_of(me, **changes):
    """As another process would have it."""
    return replace(Gate(RETAIL, me.records, GateLedger(Cases(me.database)), clock=lambda: me.now), **changes)


@pytest.fixture
async def me(redis_server):
    """Maya, who also chats with the bot."""
    settings = Settings(owed_redis_url=redis_server.url, owed_redis_prefix=uuid.uuid4().hex)
    async with open_database(settings) as database:
        await Books(database).keep(RETAIL)
        records = open_records(RETAIL, now=NOW)
        records.get(ORDER)["owners"].append("terminal:me")
        me = Customer(database, RETAIL, records)
        me.gate, me.webhook = gate_of(me), Webhook()
        me.sender = WebhookSender(me.store.cases, me.webhook, lambda: me.now)
        yield me


async def cards(me):
    return await me.store.cases.open_commitments(for_agents=True)


async def logged(me):
    return [each async for each in Stored(me.database).entries(Query())]


async def verified(history, book=None):
    tally = Tally()
    return [each["difference"] async for each in differences(history, Query(), book, tally)], tally.derived


async def offered(me):
    turn = await me.say(f"cancel {ORDER}", reads("cancel", say={"reason": "unneeded"}))
    assert turn.conversation.state == "awaiting_confirmation"
    return turn


async def test_a_call_is_a_commitment_before_it_runs_and_its_result_fulfils_it(me):
    async def execute():
        return [(each.status, each.offer.amount) for each in await me.ledger(ORDER)]

    report = await me.gate.run(CANCEL, execute)
    assert (report.status, report.result) == ("done", [("requested", Decimal("52.00"))])
    assert [each.status for each in await me.ledger(ORDER)] == ["fulfilled"]
    assert await me.store.cases.open_commitments() == []


@pytest.mark.parametrize(
    "call",
    [
        replace(CANCEL, account="omar"),
        replace(CANCEL, account=None),
        replace(READ, account="omar"),
        replace(CANCEL, tool="delete_order"),
        replace(CANCEL, tool="\ud800 no name"),
        replace(CANCEL, arguments=[1]),
        changed(CANCEL, order_id="#W1000002"),
        changed(CANCEL, reason="\ud800"),
        changed(CANCEL, **{"\ud800": 1}),
        changed(RETURN, payment_method_id="maya-paypal"),
    ],
)
async def test_a_call_that_the_book_does_not_oblige_is_logged_and_never_runs(me, call):
    report = await me.gate.run(call, tool := Tool())
    assert (report.status, report.authorization.decision, tool.runs) == ("stopped", "deny", 0)
    assert [each["call"]["status"] for each in await logged(me)] == ["stopped"]
    assert await me.store.cases.open_commitments() == []


async def test_parallel_and_retried_calls_run_once_and_are_told_of_the_first(me):
    tool = Tool()
    reports = await asyncio.gather(*(gate_of(me).run(CANCEL, tool) for _ in range(6)))
    reports.append(await me.gate.run(CANCEL, tool))
    (made,) = await me.ledger(ORDER)
    assert (tool.runs, sorted(each.status for each in reports)) == (1, ["done", *["repeated"] * 6])
    for each in (each for each in reports if each.status == "repeated"):
        assert made.number in each.text
        assert "has been carried out" in each.text


async def test_a_repeatable_act_is_not_retried_but_may_be_changed_and_changed_back(me):
    tool, streets = Tool(), ["1 Elm St", "1 Elm St", "2 Oak St", "1 Elm St"]
    statuses = [(await me.gate.run(move_to(each), tool)).status for each in streets]
    assert (statuses, tool.runs) == (["done", "repeated", "done", "done"], 3)


async def test_different_calls_on_one_record_take_turns(me):
    first, second = Tool(waits=True), Tool()
    running = asyncio.create_task(me.gate.run(move_to("1 Elm St"), first))
    await first.started.wait()
    impatient = await gate_of(me, timeout=timedelta(milliseconds=60)).run(CANCEL, second)
    assert (impatient.status, second.runs) == ("stopped", 0)
    waiting = asyncio.create_task(me.gate.run(CANCEL, second))
    first.release.set()
    assert [each.status for each in await asyncio.gather(running, waiting)] == ["done", "done"]


async def test_a_tools_refusal_rejects_it_and_a_later_try_needs_an_agent(me):
    tool = Tool(NotDone("The order is being packed."))
    report = await me.gate.run(CANCEL, tool)
    assert (report.status, report.text) == ("failed", "The order is being packed.")
    assert "turned down" in (await me.gate.run(CANCEL, tool)).text
    me.now += timedelta(hours=2)
    assert ((await me.gate.run(CANCEL, tool)).status, tool.runs) == ("held", 1)
    assert [each.status for each in await me.ledger(ORDER)] == ["rejected", "unapproved"]


async def test_a_call_that_never_left_can_be_made_again(me):
    assert (await me.gate.run(CANCEL, Tool(NotSent("The server is down.")))).status == "failed"
    assert (await me.gate.run(CANCEL, Tool())).status == "done"


@pytest.mark.parametrize("how", ["timeout", "error", "cancelled"])
async def test_an_unclear_end_leaves_it_open_for_an_agent_and_it_never_runs_again(me, how):
    tool = Tool(OSError("reset"), waits=how != "error")
    gate = gate_of(me, timeout=timedelta(milliseconds=50)) if how == "timeout" else me.gate
    running = asyncio.create_task(gate.run(CANCEL, tool))
    await tool.started.wait()
    if how == "cancelled":
        running.cancel()
        await asyncio.wait([running])
    else:
        assert (await running).status == "in_doubt"
    (card,) = await cards(me)
    assert "Check first" in card.by_hand
    me.now += timedelta(days=3)
    await me.sender.round()
    again = await me.gate.run(CANCEL, tool)
    assert (again.status, tool.runs, me.webhook.received) == ("repeated", 1, [])
    assert "not known yet" in again.text
    with pytest.raises(Refusal):
        await me.agent("!retry", card.number)
    await me.agent("!done", card.number)
    assert "has been carried out" in (await me.gate.run(CANCEL, tool)).text


async def test_while_it_runs_no_webhook_or_agent_has_it_and_after_a_crash_an_agent_does(me):
    running = asyncio.create_task(me.gate.run(CANCEL, tool := Tool(waits=True)))
    await tool.started.wait()
    (made,) = await me.ledger(ORDER)
    await me.sender.round()
    assert await cards(me) == []
    for verb in ("!done", "!void", "!reject"):
        with pytest.raises(Refusal, match="at this moment"):
            await me.agent(verb, made.number)
    # To everyone else, a process that has stored no result by now has died.
    me.now += timedelta(minutes=2)
    await me.sender.round()
    assert [each.number for each in await cards(me)] == [made.number]
    await me.agent("!void", made.number)
    await me.sender.round()
    assert me.webhook.received == []
    tool.release.set()
    assert (await running).commitment.status == "fulfilled"


async def test_a_retry_that_finds_a_crashed_call_hands_it_to_an_agent(me):
    running = asyncio.create_task(me.gate.run(CANCEL, tool := Tool(waits=True)))
    await tool.started.wait()
    me.now += timedelta(minutes=2)
    assert ((await me.gate.run(CANCEL, tool)).status, tool.runs, len(await cards(me))) == ("repeated", 1, 1)
    tool.release.set()
    await running
    assert await cards(me) == []


async def test_what_needs_approval_gets_a_card_and_is_then_carried_out_once_but_not_by_the_gate(me):
    gate, tool = gate_of(me, oversight=Oversight(approve_above=Decimal(10))), Tool()
    assert (await gate.decide(CANCEL)).decision == "agent"
    assert [(await gate.run(CANCEL, tool)).status for _ in range(2)] == ["held", "repeated"]
    (card,) = await cards(me)
    await me.sender.round()
    assert me.webhook.received == []
    await me.agent("!approve", card.number)
    assert (await gate.run(CANCEL, tool)).status == "repeated"
    await me.sender.round()
    assert (me.webhook.received, tool.runs) == ([card.number], 0)


async def test_its_customer_has_no_chat_so_nothing_is_posted(me):
    made = (await gate_of(me, oversight=Oversight(shadow=True)).run(CANCEL, Tool())).commitment
    assert all("contact" not in each.value for each in commitment_card(made, "Maya").buttons)
    with pytest.raises(Refusal, match="no chat"):
        await me.agent("!contact", made.number)
    await me.agent("!approve", made.number)
    await WebhookSender(me.store.cases, None, lambda: me.now).round()
    await me.agent("!void", made.number)
    # That opens a case, of which a customer would be told.
    await me.agent("!done", made.number)
    assert len(await me.store.cases.open()) == 1
    assert "outbox" not in await everything_in(me.database)


async def test_what_the_bot_has_committed_is_not_run(me):
    await offered(me)
    (made,) = (await me.say("yes")).commitments
    report = await me.gate.run(CANCEL, tool := Tool())
    assert (tool.runs, made.number in report.text) == (0, True)


async def test_a_call_does_not_overtake_an_open_commitment_of_the_same_act(me):
    await me.gate.run(move_to("1 Elm St"), Tool(OSError()))
    report = await me.gate.run(move_to("2 Oak St"), tool := Tool())
    assert (report.status, tool.runs) == ("held", 0)


@pytest.mark.parametrize("head_start", range(0, 60, 6))
async def test_the_bot_an_agent_and_the_gate_racing_on_one_record_pay_once(me, head_start):
    await offered(me)
    other, tool = Customer(me.database, RETAIL, me.records, "other"), Tool()
    await other.say("a person, please", reads(person=True), is_read=False)

    async def after(steps, action):
        for _ in range(steps // 4):
            await me.database.redis.ping()
        return await action

    ends = await asyncio.gather(
        after(24, me.say("yes")),
        after(54 - head_start, other.agent(f"!grant cancel record={ORDER} reason=unneeded")),
        *(after(head_start, gate_of(me).run(CANCEL, tool)) for _ in range(2)),
        return_exceptions=True,
    )
    assert all("already" in str(each) for each in ends if isinstance(each, Exception))
    await me.sender.round()
    assert (len(await me.ledger(ORDER)), tool.runs + len(me.webhook.received)) == (1, 1)


async def test_two_calls_at_once_cannot_overdraw_one_gift_card(me):
    for reference in (ORDER, "#W1000003"):
        me.records.get(reference).update(status="pending", total="30.00")
    pay = Call("modify_pending_order_payment", {"order_id": ORDER, "payment_method_id": "maya-gift"}, "maya")
    calls, tool = (pay, changed(pay, order_id="#W1000003")), Tool()
    reports = await asyncio.gather(*(me.gate.run(each, tool) for each in calls))
    assert sorted(each.status for each in reports) == ["done", "stopped"]


async def test_the_customer_is_asked_as_the_bot_would_ask_and_a_no_commits_nothing(me):
    asked, tool = [], Tool()

    async def confirm(text):
        asked.append(text)
        return len(asked) > 1

    assert ((await me.gate.run(CANCEL, tool, confirm)).status, await me.ledger(ORDER)) == ("declined", ())
    assert (await offered(me)).text.endswith(asked[0])
    assert ((await me.gate.run(CANCEL, tool, confirm)).status, tool.runs, len(asked)) == ("done", 1, 2)


async def test_a_yes_is_not_taken_for_a_record_that_has_changed_meanwhile(me):
    async def confirm(text):
        me.records.get(ORDER)["status"] = "delivered"
        return True

    assert (await me.gate.run(CANCEL, Tool(), confirm)).status == "stopped"


async def test_with_no_redis_only_reads_pass_unless_it_only_watches():
    async with assemble(Settings(owed_redis_url=None)) as parts:
        gate, tool = await parts.gate(RETAIL, open_records(RETAIL)), Tool()
    assert (await gate.decide(CANCEL)).decision == "allow"
    assert "no Redis" in (await gate.run(CANCEL, tool)).text
    assert ((await gate.run(READ, tool)).status, tool.runs) == ("done", 1)
    assert (await replace(gate, watch_only=True).run(CANCEL, tool)).status == "done"


async def test_a_dead_redis_denies_but_a_result_still_reaches_the_caller():
    with RedisServer() as server:
        async with open_database(Settings(owed_redis_url=server.url)) as database:
            gate, tool = Gate(RETAIL, open_records(RETAIL), GateLedger(Cases(database))), Tool()

            async def execute():
                server.kill()
                return "the result"

            assert (await gate.run(CANCEL, execute)).result == "the result"
            for call in (RETURN, READ, Call("list_all_product_types", {}, "maya")):
                report = await gate.run(call, tool)
                assert (report.authorization.decision, "Redis" in report.text, tool.runs) == ("deny", True, 0)
            assert (await replace(gate, watch_only=True).run(RETURN, tool)).status == "done"


async def test_a_dead_record_source_denies(me, monkeypatch):
    async def down(*given):
        raise RecordsDown("no answer")

    monkeypatch.setattr(type(me.records), "find", down)
    report = await me.gate.run(CANCEL, tool := Tool())
    assert (report.authorization.decision, "records cannot be read" in report.text, tool.runs) == (
        "deny",
        True,
        0,
    )
    assert await verified(Stored(me.database)) == ([], 0)


async def test_watching_passes_every_call_logs_what_it_would_have_stopped_and_commits_nothing(me):
    gate, tool = gate_of(me, watch_only=True), Tool()
    for call in (CANCEL, replace(CANCEL, account="omar"), replace(CANCEL, tool="delete_order")):
        assert (await gate.run(call, tool)).result == "the result"
    assert [each["summary"] for each in await logged(me)] == [
        "The gate allowed cancel_pending_order.",
        "The gate would have stopped cancel_pending_order.",
        "The gate would have stopped delete_order.",
    ]
    assert await me.ledger(ORDER) == ()


async def test_what_is_owed_is_told_of_their_own_records_with_the_ledger(me):
    say = {"reason": "unneeded"}
    assert "52.00" in await me.gate.what_is_owed("cancel", ORDER, "maya", say)
    unknown = await me.gate.what_is_owed("cancel", "#W9999999", "omar", say)
    assert await me.gate.what_is_owed("cancel", ORDER, "omar", say) == unknown
    await me.gate.run(CANCEL, Tool())
    assert "52.00" not in await me.gate.what_is_owed("cancel", ORDER, "maya", say)


async def carrier_gate(me):
    await Books(me.database).keep(book := load_book("carrier"))
    return gate_of(me, book=book, records=open_records(book, now=NOW))


async def test_what_rests_on_a_claim_gets_a_card_and_does_not_run(me):
    gate, tool = await carrier_gate(me), Tool()
    call = Call("cancel_reservation", {"reservation_id": "DEN4RT"}, "nadia")
    gate.records.get("DEN4RT").update(insured=True)
    assert ((await gate.run(call, tool)).authorization.decision, await cards(me)) == ("ask", [])
    assert (await gate.run(replace(call, say={"reason": "health"}), tool)).status == "held"
    assert ([each.status for each in await cards(me)], tool.runs) == (["unverified"], 0)
    assert await verified(Stored(me.database)) == ([], 2)


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("update_reservation_baggages", {"total_baggages": 5, "nonfree_baggages": 1}),
        ("update_reservation_baggages", {"total_baggages": 3, "nonfree_baggages": 0}),
        (
            "update_reservation_flights",
            {"cabin": "business", "flights": ["CR114/14", "CR332/14", "CR211/16"]},
        ),
        ("update_reservation_flights", {"cabin": "economy", "flights": ["CR114/14", "CR332/14", "CR211/18"]}),
    ],
)
async def test_a_call_with_sums_and_lists_runs_and_is_derived_again(me, tool, arguments):
    legs = [
        dict(zip(("flight_number", "date"), each.split("/"), strict=True))
        for each in arguments.get("flights", ())
    ]
    given = {"reservation_id": "DEN4RT", "payment_id": "nadia-visa", **arguments} | (
        {"flights": legs} if legs else {}
    )
    report = await (await carrier_gate(me)).run(Call(tool, given, "nadia"), Tool())
    assert (report.status, report.text) == ("done", "")
    assert await verified(Stored(me.database)) == ([], 1)


async def test_nothing_goes_to_the_webhook_ahead_of_a_call_that_is_in_doubt(me):
    doubted = (await me.gate.run(move_to("1 Elm St"), Tool(OSError()))).commitment
    await offered(me)
    (made,) = (await me.say("yes")).commitments
    await me.sender.round()
    assert me.webhook.received == []
    await me.agent("!done", doubted.number)
    await me.sender.round()
    assert me.webhook.received == [made.number]


async def busy_day(me):
    """Returns how many of its calls can be derived again."""
    place = {name: each for name, each in move_to("7 Secret Lane").arguments.items() if name != "order_id"}
    calls = [
        READ,
        replace(READ, account="omar"),
        Call("calculate", {"expression": "Secret + 1"}, "maya"),
        Call("get_user_details", {"user_id": "maya"}, "maya"),
        Call("delete_order", {"why": "Secret"}, "maya"),
        Call("modify_user_address", {"user_id": "maya", **place}, "maya"),
        changed(CANCEL, reason="a Secret reason"),
        changed(CANCEL, reason=None),
        move_to("7 Secret Lane"),
        move_to("7 Secret Lane"),
        replace(move_to("8 Secret Lane"), account="omar"),
        changed(RETURN, payment_method_id="maya-paypal"),
        RETURN,
        CANCEL,
        CANCEL,
    ]
    for call in (changed(RETURN, payment_method_id="Secret card"), changed(CANCEL, Secret=1), *calls):
        await me.gate.run(call, Tool())
    return len(calls)


async def test_each_decision_is_logged_without_typed_text_and_derived_again(me):
    count, stored = await busy_day(me), Stored(me.database)
    assert "Secret" not in json.dumps(await logged(me))
    assert await verified(stored) == ([], count)
    other = parse_book(RETAIL.source.replace("no longer needed: unneeded", "not needed: unneeded"))
    assert any("allow -> deny" in each for each in (await verified(stored, other))[0])
    await stored.log.erase("gate:maya")
    await stored.log.erase("gate:omar")
    assert "Secret" not in await everything_in(me.database)
    assert await verified(stored) == ([], count)


async def test_all_that_reads_the_log_shows_the_gates_entries(me, tmp_path):
    count, stored, cases = await busy_day(me), Stored(me.database), me.store.cases
    entries = await stored.with_words(await logged(me))
    assert all("DIFFERS" not in "\n".join(appeal(each, RETAIL)) for each in entries)
    await exporting.write_csv(
        stored, stored.entries(Query(record=ORDER)), file := io.StringIO(), with_words=True
    )
    assert "cancel_pending_order,,allow" in file.getvalue()
    assert "The gate stopped delete_order." in await audit_page(stored, Query(), with_words=True)
    figures = await figures_of(cases, RETAIL, Period(None, None))
    assert (figures.money.commitments, figures.conversations.total) == (4, 0)
    subject = Subject("commitment", (await me.ledger(ORDER))[-1].number)
    assert "The tool carried out" in repr([*thread_of(subject, await cases.entries(subject), is_new=True)])
    await exporting.archive(stored, NOW + timedelta(days=1), tmp_path / "old.jsonl")
    assert await verified(Archive(tmp_path / "old.jsonl")) == ([], count)


async def test_a_pause_stops_what_changes_something_and_not_what_reads(me):
    tool = Tool()
    await me.store.cases.pause(True)
    assert [(await me.gate.run(each, tool)).status for each in (CANCEL, READ)] == ["stopped", "done"]
    await me.store.cases.pause(False)
    assert ((await me.gate.run(CANCEL, tool)).status, tool.runs) == ("done", 2)


async def test_a_call_with_no_result_yet_is_not_shown_as_one_to_carry_out(me):
    async def execute():
        return [commitment_card(each, "").title for each in await me.ledger(ORDER)]

    (title,) = (await me.gate.run(CANCEL, execute)).result
    assert title.endswith("do not carry it out")


async def test_what_is_owed_lists_the_keys_of_the_rows_that_it_asks_for(me):
    told = await me.gate.what_is_owed("return", "#W1000002", "maya", {"picked": ["shoes-grey-8"]})
    assert '"1" (Running Shoes' in told
    assert "picked" not in await me.gate.what_is_owed("item_prices", "#W1000002", "maya", {"picked": ["1"]})
