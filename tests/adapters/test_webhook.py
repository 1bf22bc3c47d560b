import asyncio
from contextlib import asynccontextmanager
from datetime import timedelta

import pytest
from aiohttp import ClientSession, web
from aiohttp.test_utils import TestServer
from structlog.testing import capture_logs

from adapters.settings import SettingError, Settings
from adapters.webhook.callback import PATH, callback_route
from adapters.webhook.endpoint import Endpoint
from adapters.webhook.pacing import WAITS
from adapters.webhook.sender import WebhookSender
from adapters.webhook.signing import signer_of
from tests.books import carrier_taking_nothing
from tests.customer import Customer, everything_in, reads, samples_with
from tests.fakes.discord import until
from tests.fakes.fulfilment import SECRET, FakeFulfilment, call_back


@asynccontextmanager
async def connected(me, signer):
    """To a fake fulfilment system, which can call back."""
    app = web.Application()
    app.add_routes([callback_route(signer, me.desk)])
    async with (
        FakeFulfilment() as me.system,
        ClientSession() as session,
        TestServer(app, host="127.0.0.1") as server,
    ):
        me.sender = WebhookSender(me.store.cases, Endpoint(session, me.system.url, signer), lambda: me.now)
        me.url = server.make_url(PATH)
        yield


@pytest.fixture
async def me(database):
    """Has said yes to a refund."""
    me, signer = (
        Customer(database, records=samples_with("RFD512")),
        signer_of(Settings(owed_webhook_secret=SECRET)),
    )
    await me.say("refund RFD512", reads("refund"))
    me.number = (await me.say("yes")).commitments[0].number
    async with connected(me, signer):
        yield me


async def status(me):
    return (await me.ledger("RFD512"))[0].status


async def test_many_senders_post_a_commitment_once_signed_and_keyed_by_its_number(me):
    await asyncio.gather(*(me.sender.round() for _ in range(4)))
    me.now += timedelta(days=1)
    await me.sender.round()
    ((key, event),) = me.system.received
    assert (key, event["type"]) == (me.number, "commitment.requested")
    wanted = {"act": "refund", "record": "RFD512", "values": {"amount": "412.50"}, "currency": "CAD"}
    assert wanted.items() <= event["data"].items()


async def test_a_failed_post_is_repeated_later_with_the_same_key_and_body(me):
    me.system.statuses.extend([500, 302])
    for wait, posts in [(0, 1), (3, 1), (2, 2), (30, 3), (9999, 3)]:
        me.now += timedelta(seconds=wait)
        await me.sender.round()
        assert len(me.system.received) == posts
    assert me.system.received == me.system.received[:1] * 3


async def test_a_sender_that_dies_in_the_attempt_is_followed_by_another(me):
    gate, before = me.system.gates.setdefault("RFD512", asyncio.Event()), asyncio.all_tasks()
    dying = asyncio.create_task(me.sender.round())
    await until(lambda: me.system.received)
    for task in asyncio.all_tasks() - before:
        if task.get_coro().__qualname__.startswith("WebhookSender"):
            task.cancel()
    await asyncio.wait([dying])
    gate.set()
    me.now += timedelta(seconds=20)
    await me.sender.round()
    assert len(me.system.received) == 2
    assert ({key for key, _ in me.system.received}, await me.store.cases.errands(me.now, 9)) == (
        {me.number},
        [],
    )


async def test_a_webhook_that_keeps_failing_leaves_it_to_an_agent_who_can_try_again(me):
    me.system.statuses.extend([503] * (len(WAITS) + 1))
    for _ in range(len(WAITS) + 3):
        await me.sender.round()
        me.now += WAITS[-1]
    (stuck,) = await me.store.cases.open_commitments(for_agents=True)
    assert ("it answered 503" in stuck.by_hand, len(me.system.received)) == (True, len(WAITS) + 1)
    await me.agent("!retry", me.number)
    await me.sender.round()
    assert await me.store.cases.open_commitments(for_agents=True) == []


async def test_a_callback_marks_it_and_tells_the_customer(me):
    await me.sender.round()
    assert await call_back(me.url, me.number) == 200
    assert await me.deliver() == [
        f"Request {me.number}, for a refund for booking RFD512 (CAD 412.50 to you), has been carried out."
    ]
    assert await call_back(me.url, me.number, "rejected") == 409


async def test_a_rejection_is_told_and_goes_to_an_agent(me):
    await me.sender.round()
    assert await call_back(me.url, me.number, "rejected", reason="you can have a voucher") == 200
    told = " ".join(await me.deliver())
    assert ("turned down" in told, "Your case number is 1." in told, "voucher" in told) == (True, True, False)


async def test_a_reason_that_ends_in_half_a_character_is_taken(me):
    await me.sender.round()
    assert await call_back(me.url, me.number, "rejected", reason="no card \ud83d") == 200
    assert "no card ?" in await everything_in(me.database)


@pytest.mark.parametrize(
    ("spoilt", "answer"),
    [
        ({"key": b"another key"}, 401),
        ({"age": 301}, 401),
        ({"age": -400}, 401),
        ({"body": "[]"}, 400),
        ({"body": "{"}, 400),
        ({"kind": "requested"}, 400),
        ({"number": "0000-0000-0000"}, 404),
    ],
)
async def test_a_forged_stale_or_senseless_callback_is_refused_and_logged(me, spoilt, answer):
    await me.sender.round()
    with capture_logs() as logs:
        assert await call_back(me.url, **{"number": me.number} | spoilt) == answer
    assert ([each["event"] for each in logs], await status(me)) == (["callback.refused"], "requested")


@pytest.mark.parametrize("ids", [("one", "one"), ("one", "two")])
async def test_a_callback_that_comes_twice_at_once_is_told_once(me, ids):
    await me.sender.round()
    with capture_logs() as logs:
        statuses = await asyncio.gather(*(call_back(me.url, me.number, event_id=each) for each in ids))
    assert (statuses, sorted(each["repeated"] for each in logs)) == ([200, 200], [False, True])
    assert len(await me.deliver()) == 1


async def test_a_callback_for_what_was_never_sent_is_refused(me):
    assert (await call_back(me.url, me.number), await status(me)) == (409, "requested")


async def test_a_void_before_the_post_sends_nothing(me):
    await me.agent("!void", me.number)
    await me.sender.round()
    assert me.system.received == []


async def test_a_void_after_the_post_is_sent_too_and_a_late_payment_is_recorded_and_flagged(me):
    await me.sender.round()
    await me.agent("!void", me.number)
    await me.sender.round()
    assert [(key, event["type"]) for key, event in me.system.received[1:]] == [
        (f"{me.number}-void", "commitment.voided")
    ]
    await me.say("refund RFD512", reads("refund"))
    assert (await me.say("yes")).commitments[0].status == "unapproved"
    assert (await call_back(me.url, me.number), await status(me)) == (200, "fulfilled")
    assert "although it had been withdrawn" in (await me.case()).reason
    assert [each.status for each in await me.ledger("RFD512")] == ["fulfilled", "void"]


def heard(me):
    return [key for key, _ in me.system.received]


async def test_a_void_waits_for_its_request_to_end_whichever_sender_has_it(me):
    gate = me.system.gates["RFD512"] = asyncio.Event()
    slow = asyncio.create_task(me.sender.round())
    await until(lambda: heard(me))
    await me.agent("!void", me.number)
    await asyncio.wait_for(me.sender.round(), 10)
    assert heard(me) == [me.number]
    gate.set()
    await slow
    assert heard(me) == [me.number, f"{me.number}-void"]


async def test_a_slow_call_delays_no_other_record(me):
    gate = me.system.gates["RFD512"] = asyncio.Event()
    for number in range(40):
        other = Customer(me.database, records=samples_with("RFD512", reference=f"SLO{number:03}"))
        me.system.gates[f"SLO{number:03}"] = gate
        await other.say(f"refund SLO{number:03}", reads("refund"))
        await other.say("yes")
    slow = asyncio.create_task(me.sender.round())
    await until(lambda: len(heard(me)) == 41)
    await me.say("refund CXL777", reads("refund"))
    later = (await me.say("yes")).commitments[0].number
    await until(lambda: later in heard(me))
    gate.set()
    await slow


async def two_changes(me):
    """On a record of another book, which shares nothing with the refund."""
    await me.agent("!void", me.number)
    traveller, numbers = Customer(me.database, carrier_taking_nothing(), name="me"), []
    for asked in (
        reads("change_cabin", say={"new_cabin": "business", "scope": "all"}),
        reads("set_bags", say={"total_bags": 3}),
    ):
        await traveller.say("change ECO2PX", asked)
        numbers.append((await traveller.say("yes")).commitments[0].number)
    return traveller, *numbers


async def test_a_records_later_commitment_waits_while_an_earlier_one_is_tried_again(me):
    _, first, second = await two_changes(me)
    me.system.statuses.append(503)
    await me.sender.round()
    assert heard(me) == [first]
    me.now += WAITS[0]
    await me.sender.round()
    assert heard(me) == [first, first, second]


async def test_a_records_later_commitment_waits_for_the_agent_who_has_an_earlier_one(me):
    traveller, first, second = await two_changes(me)
    me.system.statuses.extend([503] * (len(WAITS) + 1))
    for _ in range(len(WAITS) + 3):
        await me.sender.round()
        me.now += WAITS[-1]
    assert set(heard(me)) == {first}
    await traveller.agent("!done", first)
    await me.sender.round()
    assert heard(me)[-1] == second


async def test_a_card_that_one_agent_voids_while_another_pays_it_is_not_paid_again(me):
    await WebhookSender(me.store.cases, None, lambda: me.now).round()
    await me.agent("!void", me.number, "Ben")
    await me.say("refund RFD512", reads("refund"))
    assert (await me.say("yes")).commitments[0].status == "unapproved"
    await me.agent("!done", me.number)
    assert [each.status for each in await me.ledger("RFD512")] == ["fulfilled", "void"]


async def test_what_was_committed_in_a_demo_never_goes_to_a_webhook(me):
    demo = Customer(me.database, demo=True)
    await demo.say("refund CXL777", reads("refund"))
    await demo.say("yes")
    await me.sender.round()
    assert (heard(me), (await me.ledger("CXL777"))[0].by_hand) == ([me.number], "It was made in a demo")


@pytest.mark.parametrize(("by_agent", "status"), [(True, "unapproved"), (False, "requested")])
async def test_a_credit_is_held_after_an_agent_rejects_a_refund_that_reached_the_webhook(
    me, by_agent, status
):
    await me.sender.round()
    await (me.agent("!reject", me.number) if by_agent else call_back(me.url, me.number, "rejected"))
    me.records.by_reference["RFD512"] |= {"missed": True}
    await me.say("credit for RFD512", reads("travel_credit"))
    assert (await me.say("yes")).commitments[0].status == status
    await me.sender.round()
    assert any(event["data"]["act"] == "travel_credit" for _, event in me.system.received) is not by_agent


async def test_a_payout_that_has_not_left_is_held_when_a_declined_one_is_carried_out_after_all(me):
    await me.sender.round()
    await call_back(me.url, me.number, "rejected")
    me.records.by_reference["RFD512"] |= {"missed": True}
    await me.say("credit for RFD512", reads("travel_credit"))
    await me.say("yes")
    await call_back(me.url, me.number)
    await me.sender.round()
    assert ([each.status for each in await me.ledger("RFD512")], heard(me)) == (
        ["fulfilled", "unapproved"],
        [me.number],
    )


@pytest.mark.parametrize(
    "settings", [{"owed_webhook_url": "https://a.example"}, {"owed_webhook_secret": "hunter2"}]
)
def test_a_missing_or_weak_secret_is_named_and_not_shown(settings):
    with pytest.raises(SettingError, match="OWED_WEBHOOK_SECRET") as error:
        signer_of(Settings(**settings))
    assert "hunter2" not in str(error.value)
