"""What a helpdesk is told of cases, and when."""

import asyncio
import base64
import json
import shutil
import uuid
from contextlib import AsyncExitStack
from datetime import timedelta

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from prometheus_client import REGISTRY
from structlog.testing import capture_logs

from adapters.app.assembly import Assembly
from adapters.app.preflight import Preflight
from adapters.app.webhooks import case_event_round, webhook_rounds
from adapters.redis.case_events import CaseEvents
from adapters.redis.database import open_database
from adapters.redis.log import Log
from adapters.settings import SettingError, Settings, read_settings
from adapters.webhook.callback import PATH, callback_route
from adapters.webhook.signing import case_signer_of, signer_of
from bot.desk.helpdesk import MAX_BYTES, MAX_TEXT
from bot.ports import Ticket
from bot.records import RecordsDown
from tests.customer import AIRLINE, SAMPLES, Customer, everything_in, message, reads, samples_with
from tests.fakes.discord import until
from tests.fakes.fulfilment import SECRET, FakeFulfilment, call_back
from tests.manual import blocks_of

KEY = b"the helpdesk's key, which is its own"
OWN_SECRET = "whsec_" + base64.b64encode(KEY).decode()
DAY = 24 * 3600


@pytest.fixture
async def me(redis_server):
    """Has a helpdesk, and a worker that tells it. The customer's own store knows of neither."""
    redis = {"owed_redis_url": redis_server.url, "owed_redis_prefix": uuid.uuid4().hex}
    async with (
        open_database(Settings(**redis)) as database,
        FakeFulfilment() as helpdesk,
        AsyncExitStack() as stack,
    ):
        me = Customer(database, records=samples_with("RFD512"))
        me.helpdesk, helpdesk.key = helpdesk, KEY
        me.settings = redis | {"owed_case_events_url": helpdesk.url, "owed_case_events_secret": OWN_SECRET}

        async def start(demo=False, **changes):
            parts = Assembly(Settings(**me.settings | changes), database, me.store, None, None, demo)
            me.round = await case_event_round(stack, parts, me.desk)
            (me.pay,) = await webhook_rounds(stack, parts)

        async def after(seconds=0):
            """Returns the events that are posted."""
            me.now, before = me.now + timedelta(seconds=seconds), len(helpdesk.received)
            await me.round()
            return [event for _, event in helpdesk.received[before:]]

        me.start, me.after = start, after
        await start()
        yield me


async def open_case(me):
    await me.say("I want a person", is_read=False)


def sequences(events):
    return [each["data"]["sequence"] for each in events]


def said(event):
    return [(each["from"], each["text"]) for each in event["data"]["conversation"]]


async def findings(me, **changes):
    shutil.copy(AIRLINE.folder / "records.json", "own.json")
    preflight = Preflight(Settings(**me.settings | {"owed_records": "own.json"} | changes), ["http"])
    await preflight.run("airline", print)
    return [each.found for _, each in preflight.findings if "helpdesk" in each.found]


async def test_each_move_is_told_once_and_in_order_by_many_workers(me):
    await open_case(me)
    for text in ("Hello.", "// a note", "!requeue", "!take", "!handback", "!close"):
        await me.agent(text)
    rounds = [me.round]
    for _ in range(2):
        await me.start()
        rounds.append(me.round)
    await asyncio.gather(*(each() for each in rounds))
    keys, events = zip(*me.helpdesk.received, strict=True)
    assert [(each["type"], each["data"]["status"]) for each in events] == [
        ("case.opened", "waiting"),
        *(("case.changed_hands", each) for each in ("taken", "waiting", "taken", "with_bot")),
        ("case.closed", "closed"),
    ]
    assert (sequences(events), len(set(keys)), await me.after(DAY)) == ([1, 2, 3, 4, 5, 6], 6, [])
    assert ":events" not in await everything_in(me.database)


async def test_the_manuals_examples_are_what_is_sent(me):
    examples = [each.text for each in blocks_of("docs/webhooks.md") if each.kind == "json"]
    plain, words = map(json.loads, examples[-2:])
    await me.say("refund MOF240", reads("refund"))
    await open_case(me)
    await me.agent("Let me look into it.")
    assert (await me.after())[-1] == plain
    await me.start(owed_case_events_words=True)
    await me.agent("!close")
    data = (await me.after())[-1]["data"]
    assert data.keys() == plain["data"].keys() | words.keys()
    assert (data["conversation"][2:5], data["messages_left_out"]) == tuple(words.values())


async def test_a_case_that_is_forgotten_is_closed_for_the_helpdesk_too(me):
    await open_case(me)
    await me.store.forget(me.person)
    closed = (await me.after(4000 * DAY))[-1]
    assert (closed["type"], closed["data"]["previous_status"]) == ("case.closed", "waiting")


async def test_of_two_agents_who_take_a_case_at_once_only_the_winner_is_told_of(me):
    await open_case(me)
    await asyncio.gather(*(me.agent("!take", name=each) for each in ("Ana", "Ben")), return_exceptions=True)
    _, taken = await me.after()
    assert taken["data"]["agent"]["name"] == (await me.case()).agent.name


@pytest.mark.parametrize("padding", [0, 600])
async def test_by_default_nothing_that_anyone_typed_leaves(me, padding):
    await me.store.accept(message("hello"))
    head = await me.store.take(Ticket("inbox", me.person))
    await me.store.park(head, f"A reply could not be delivered: {'x' * padding} zebra")
    await me.store.accept(message("hello"))
    await me.store.park(await me.store.take(Ticket("inbox", me.person)), "It failed again")
    await me.agent("A zebra, you say?")
    await me.say("zebra ZEB123")
    await me.agent("I will refund the zebra in full.")
    await me.agent("!close")
    events = await me.after(4000 * DAY)
    assert (len(events), events[0]["data"]["cause"]) == (3, "A reply could not be delivered")
    assert "zeb" not in json.dumps(events).lower()


@pytest.mark.parametrize(("reference", "shown"), [("MOF240", "MOF240"), ("OTH900", None)])
async def test_a_record_is_named_only_if_it_is_the_customers(me, reference, shown):
    await open_case(me)
    await me.agent("!take")
    await me.say(f"it is {reference}")
    await me.agent("!close")
    assert ((await me.case()).reference, (await me.after())[-1]["data"]["record"]) == (reference, shown)


async def test_the_conversation_has_what_was_exchanged_and_nothing_that_stayed_at_the_desk(me):
    await me.start(owed_case_events_words=True)
    await open_case(me)
    await me.say("refund RFD512", reads("refund"), deliver=False)
    for text in (
        "Hello.",
        "// he is rude",
        "I will give you a gift card.",
        "!discard",
        "Have a voucher.",
        "!send",
    ):
        await me.agent(text)
    await me.agent("I will give you CAD 900.")
    await me.say("my card is 4111 1111 1111 1111")
    await me.agent("!close")
    opened, _, closed = await me.after()
    assert [each for each, _ in said(opened)] == ["customer", "bot"]
    assert said(closed)[2:-1] == [
        ("customer", "refund RFD512"),
        ("agent", "Hello."),
        ("agent", "Have a voucher."),
        ("customer", "my card is [card]"),
    ]


async def test_in_shadow_mode_a_draft_is_in_the_conversation_only_once_it_is_sent(me):
    await me.start(owed_case_events_words=True)
    other = Customer(me.database, shadow=True)
    draft = (await other.say("refund RFD512", reads("refund"))).text
    await other.agent("!send")
    await other.agent("!close")
    opened, closed = await me.after()
    assert (said(opened)[1:], said(closed)[1:]) == ([], [("bot", draft)])


@pytest.mark.parametrize("is_down", [False, True])
async def test_a_proof_never_leaves_even_if_an_agent_was_given_it(me, is_down, monkeypatch):
    await me.start(owed_case_events_words=True)
    proof = SAMPLES.get("OTH900")["last_name"]
    await me.say("refund OTH900", reads("refund"))
    await me.say(proof)
    await open_case(me)
    await me.agent("What is the name on it?")
    await me.say(f"{proof.lower()}, as I said")
    await me.agent(f"Thank you, {proof}.")
    await me.agent("!close")

    async def down(*_):
        raise RecordsDown("no answer")

    if is_down:
        monkeypatch.setattr(type(me.records), "find", down)
    closed = (await me.after())[-1]
    assert proof.lower() not in json.dumps(closed).lower()
    assert (("customer", None) in said(closed), "as I said" in json.dumps(closed)) == (True, True)
    assert closed["data"]["record"] == (None if is_down else "OTH900")


async def test_words_that_are_erased_while_an_event_waits_are_not_sent(me):
    await me.start(owed_case_events_words=True)
    await open_case(me)
    await me.agent("Hello.")
    await Log(me.database).erase(me.person)
    await me.say("Still there?")
    await me.agent("!requeue")
    opened, taken, requeued = await me.after()
    assert (said(opened), said(taken), said(requeued)[0]) == ([], [], ("customer", "Still there?"))


async def test_a_long_conversation_loses_its_beginning(me):
    await me.start(owed_case_events_words=True)
    await open_case(me)
    await me.agent("!take")
    for _ in range(4):
        await me.say("żółć " * 1000)
    await me.agent("!close")
    data = (await me.after())[-1]["data"]
    assert len(json.dumps(data["conversation"])) <= MAX_BYTES
    assert (len(data["conversation"][0]["text"]), data["messages_left_out"]) == (MAX_TEXT, 3)


async def test_a_failure_is_tried_again_under_its_id_and_holds_back_the_cases_later_events(me):
    await open_case(me)
    await me.agent("!close")
    me.helpdesk.statuses.extend([(302, {"Location": me.helpdesk.url}), (500, {"Retry-After": "600"})])
    with capture_logs() as logs:
        assert [sequences(await me.after(each)) for each in (0, 3)] == [[1], []]
    assert "check OWED_CASE_EVENTS_URL" in (await findings(me))[0]
    assert me.helpdesk.url not in repr(logs) + await everything_in(me.database)
    assert [sequences(await me.after(each)) for each in (2, 599, 10)] == [[1], [], [1, 2]]
    assert (me.helpdesk.received[:3], await findings(me)) == (me.helpdesk.received[:1] * 3, [])


async def test_a_helpdesk_that_asks_for_a_rest_gets_no_call_about_any_case(me):
    await open_case(me)
    me.helpdesk.statuses.append((429, {"Retry-After": "30"}))
    await me.after()
    await open_case(Customer(me.database, name="other"))
    assert [len(await me.after(each)) for each in (29, 3)] == [0, 2]


async def test_a_case_that_hangs_holds_up_no_other_and_no_commitment(me):
    async with FakeFulfilment() as system:
        await me.start(owed_webhook_url=system.url, owed_webhook_secret=SECRET)
        gate = me.helpdesk.gates["RFD512"] = asyncio.Event()
        await me.say("refund RFD512", reads("refund"))
        await me.say("yes")
        await open_case(me)
        await me.agent("!close")
        await open_case(Customer(me.database, name="other"))
        telling = asyncio.create_task(me.round())
        await until(lambda: len(me.helpdesk.received) == 2)
        await me.pay()
        assert (len(system.received), sequences(each for _, each in me.helpdesk.received)) == (1, [1, 1])
        gate.set()
        await telling
    assert len(me.helpdesk.received) == 3


async def test_a_worker_that_dies_in_a_call_is_followed_and_cannot_remove_the_next_event(me):
    await open_case(me)
    await me.agent("!close")
    events = CaseEvents(me.database)
    late = await events.claim("1", me.now, me.now + timedelta(seconds=20))
    me.helpdesk.statuses.extend([204, 500])
    assert [sequences(await me.after(each)) for each in (19, 1)] == [[], [1, 2]]
    assert (await events.remove(late), sequences(await me.after(5))) == (False, [2])


@pytest.mark.parametrize(("status", "calls"), [(500, 3), (410, 1), (None, 0)])
async def test_what_cannot_be_delivered_in_three_days_is_given_up_for_all_to_see(me, status, calls):
    before = REGISTRY.get_sample_value("owed_case_events_lost_total")
    await open_case(me)
    await me.agent("!close")
    me.helpdesk.statuses.extend([status] * 9)
    if status is None:
        await me.start(owed_case_events_url=None)
    with capture_logs() as logs:
        await me.after()
        await me.after(3 * DAY - 60)
        assert await CaseEvents(me.database).losses() is None
        await me.after(100)
        await me.after(5)
    assert [each["type"] for each in logs if each["event"] == "case_event.gave_up"] == [
        "case.opened",
        "case.closed",
    ]
    assert (len(me.helpdesk.received), REGISTRY.get_sample_value("owed_case_events_lost_total")) == (
        calls,
        before + 2,
    )
    assert "never reached the helpdesk: 2" in (await findings(me))[-1]
    assert ":events" not in await everything_in(me.database)


async def test_after_a_410_events_wait_until_a_worker_starts_again(me):
    await open_case(me)
    me.helpdesk.statuses.append(410)
    await me.after()
    await me.agent("!close")
    assert (await me.after(DAY), "410 Gone" in (await findings(me))[0]) == ([], True)
    await me.start()
    assert (sequences(await me.after()), await findings(me)) == ([1, 2], [])


async def test_events_are_stored_for_an_hour_without_the_url_and_then_no_more(me):
    wanted = me.database.key("case-events-wanted")
    with_url = me.round
    await me.start(owed_case_events_url=None)
    assert 0 < await me.database.redis.ttl(wanted) <= 3600
    await with_url()
    assert await me.database.redis.ttl(wanted) == -1
    await me.database.redis.delete(wanted)
    await me.round()
    await open_case(me)
    assert "events" not in " ".join(await me.database.redis.keys(me.database.key("*")))


async def test_a_demo_never_reaches_the_helpdesk(me):
    assert "would get tickets" in (await findings(me, owed_records=None))[0]
    await me.start(demo=True, owed_case_events_url=None)
    await open_case(me)
    await me.start()
    assert await me.after() == []


async def test_the_helpdesks_secret_signs_no_callback(me):
    app, signer = web.Application(), signer_of(Settings(**me.settings, owed_webhook_secret=SECRET))
    app.add_routes([callback_route(signer, me.desk)])
    async with TestServer(app, host="127.0.0.1") as server:
        assert await call_back(server.make_url(PATH), "1", key=KEY) == 401
        assert await call_back(server.make_url(PATH), "1") == 404
    assert signer_of(Settings(**me.settings)) is None


@pytest.mark.parametrize(
    ("url", "secret", "mistake"),
    [
        ("http://127.0.0.1:9/cases", "", "URL needs OWED_CASE_EVENTS_SECRET"),
        ("http://127.0.0.1:9/cases", "hunter2", "OWED_CASE_EVENTS_SECRET must be whsec_"),
        ("http://127.0.0.1:9/cases", f"{OWN_SECRET} {SECRET[6:].rstrip('=')}", "SECRET must differ"),
        ("http://127.0.0.1:9/pay", OWN_SECRET, "URL must differ"),
        ("hunter2.example", OWN_SECRET, "OWED_CASE_EVENTS_URL: it must be an http"),
    ],
)
def test_a_bad_setting_is_named_and_not_quoted(monkeypatch, url, secret, mistake):
    given = {"WEBHOOK_URL": "http://127.0.0.1:9/pay", "WEBHOOK_SECRET": SECRET}
    for name, value in (given | {"CASE_EVENTS_URL": url, "CASE_EVENTS_SECRET": secret}).items():
        monkeypatch.setenv(f"OWED_{name}", value)
    with pytest.raises(SettingError, match=mistake) as raised:
        case_signer_of(read_settings())
    assert not any(each in str(raised.value) for each in (url, *secret.split()))
