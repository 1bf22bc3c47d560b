"""What Standard Webhooks asks of a sender and of a receiver, when things go wrong."""

import asyncio
import base64
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from aiohttp import ClientSession, web
from aiohttp.test_utils import TestServer
from prometheus_client import REGISTRY
from structlog.testing import capture_logs

from adapters.app.preflight import Preflight
from adapters.http.metrics import count_webhook_call
from adapters.redis.database import open_database
from adapters.settings import SettingError, Settings
from adapters.webhook import endpoint as calling
from adapters.webhook.callback import PATH, callback_route
from adapters.webhook.endpoint import Endpoint
from adapters.webhook.pacing import WAITS
from adapters.webhook.sender import WebhookSender
from adapters.webhook.signing import signer_of
from bot.change import Change
from tests.customer import Customer, everything_in, reads, samples_with
from tests.fakes.discord import until
from tests.fakes.fulfilment import KEY, SECRET, FakeFulfilment, call_back
from tests.fakes.redis_server import RedisServer

NEW_KEY = b"the next key, also long enough.."
BOTH = f"whsec_{base64.b64encode(NEW_KEY).decode()} {SECRET}"


@pytest.fixture
async def me():
    """Has said yes to a refund. Each round is another process's."""
    with RedisServer() as redis:
        async with (
            open_database(Settings(owed_redis_url=redis.url)) as database,
            FakeFulfilment() as system,
            ClientSession() as session,
        ):
            me = Customer(database, records=samples_with("RFD512"))
            me.redis, me.system, me.secret, me.hook = redis, system, SECRET, system.url
            me.number = await refund(me, "RFD512")

            def sender():
                endpoint = Endpoint(session, me.hook, signer_of(Settings(owed_webhook_secret=me.secret)))
                return WebhookSender(me.store.cases, endpoint, lambda: me.now, count_webhook_call)

            async def after(seconds=0):
                """Returns the keys of the calls that are made."""
                me.now, before = me.now + timedelta(seconds=seconds), len(system.received)
                await sender().round()
                return [key for key, _ in system.received[before:]]

            async def back(*arguments, **options):
                app = web.Application()
                app.add_routes([callback_route(signer_of(Settings(owed_webhook_secret=me.secret)), me.desk)])
                async with TestServer(app, host="127.0.0.1") as server:
                    return await call_back(server.make_url(PATH), *arguments, **options)

            me.sender, me.after, me.back = sender, after, back
            yield me


async def refund(me, reference):
    other = Customer(me.database, records=samples_with("RFD512", reference=reference))
    other.now = me.now
    await other.say(f"refund {reference}", reads("refund"))
    return (await other.say("yes")).commitments[0].number


async def stored(me, number=None):
    return await me.store.cases.commitment(number or me.number)


async def findings(me, word):
    preflight = Preflight(
        Settings(owed_redis_url=me.redis.url, owed_webhook_url=me.hook, owed_webhook_secret=SECRET), ["http"]
    )
    await preflight.run("airline", print)
    return [
        each.status for check, each in preflight.findings if check == "commitments" and word in each.found
    ]


@pytest.mark.parametrize("kind", ["fulfilled", "rejected"])
@pytest.mark.parametrize("second_id", ["one", "another"])
async def test_a_callback_that_comes_again_gets_200_and_changes_nothing(me, kind, second_id):
    await me.after()
    assert await me.back(me.number, kind, event_id="one") == 200
    before = await everything_in(me.database)
    assert await me.back(me.number, kind, event_id=second_id) == 200
    assert await everything_in(me.database) == before


async def test_a_rejection_that_comes_again_after_the_payment_undoes_nothing(me):
    await me.after()
    for kind, event_id in [("rejected", "one"), ("fulfilled", "two"), ("rejected", "one")]:
        assert await me.back(me.number, kind, event_id=event_id) == 200
    assert (await stored(me)).status == "fulfilled"


async def test_an_id_that_is_used_again_for_other_news_does_not_lose_it(me):
    other = await refund(me, "OTH001")
    await me.after()
    for number in (me.number, other):
        assert await me.back(number, event_id="one") == 200
        assert (await stored(me, number)).status == "fulfilled"


async def test_a_rejection_in_answer_to_a_void_gets_200(me):
    await me.after()
    await me.agent("!void", me.number)
    assert (await me.back(me.number, "rejected"), (await stored(me)).status) == (200, "void")


async def test_a_rejection_with_a_long_reason_is_taken(me):
    await me.after()
    assert await me.back(me.number, "rejected", reason="at Bank.pay\n" * 1000) == 200


async def test_agents_are_told_when_the_system_carries_out_what_one_of_them_did_by_hand(me):
    me.system.statuses.append(410)
    await me.after()
    await me.agent("!done", me.number)
    assert await me.back(me.number) == 200
    assert "carried out twice" in (await me.store.cases.entries(f"commitment:{me.number}"))[-1]["words"]


async def test_a_callback_that_a_full_redis_cannot_take_is_taken_when_it_comes_again(me):
    await me.after()
    await me.database.redis.config_set("maxmemory", 1)
    with capture_logs() as logs:
        assert await me.back(me.number, event_id="one") == 503
    assert "full" in logs[0]["reason"]
    await me.database.redis.config_set("maxmemory", 0)
    assert (await me.back(me.number, event_id="one"), (await stored(me)).status) == (200, "fulfilled")


@pytest.mark.parametrize("verb", ["!void", "!reject"])
async def test_a_void_carries_its_own_time_at_every_attempt(me, verb):
    await me.after()
    me.now = voided_at = me.now + timedelta(hours=3)
    await me.agent(verb, me.number)
    me.system.statuses.append(500)
    await me.after(60)
    await me.after(60)
    _, (_, first), (_, second) = me.system.received
    assert (datetime.fromisoformat(first["timestamp"]), first) == (voided_at, second)


async def test_a_void_that_was_stored_with_no_time_gets_that_of_its_first_attempt(me):
    await me.after()
    ledger = await me.store.cases.ledger("RFD512")
    void = replace(ledger.commitments[0], outcome="void", errand="voided", tries=0)
    await me.store.cases.store(Change(me.person, me.now, ledgers=(ledger.amend(void),)))
    me.system.statuses.append(500)
    await me.after(60)
    first_attempt = me.now.isoformat()
    await me.after(60)
    assert [event["timestamp"] for _, event in me.system.received[1:]] == [first_attempt] * 2


async def test_a_request_that_was_held_carries_the_time_of_its_release(me):
    await me.agent("!void", me.number)
    held = Customer(me.database, approve_above=1)
    await held.say("refund CXL777", reads("refund"))
    number = (await held.say("yes")).commitments[0].number
    me.now = held.now = held.now + timedelta(hours=1)
    await held.agent("!approve", number)
    await me.after(60)
    assert me.system.received[0][1]["timestamp"] == held.now.isoformat()


@pytest.mark.parametrize(
    ("status", "headers"),
    [
        (429, {"Retry-After": "600"}),
        (503, {"Retry-After": "Thu, 01 Jan 2026 00:10:00 GMT", "Date": "Thu, 01 Jan 2026 00:00:00 GMT"}),
    ],
)
async def test_retry_after_holds_every_records_calls_and_uses_up_no_tries(me, status, headers):
    me.system.statuses.append((status, headers))
    await me.after()
    other = await refund(me, "OTH001")
    assert (await me.after(599), (await stored(me, other)).tries) == ([], 0)
    assert sorted(await me.after(100)) == sorted([me.number, other])


async def test_retry_after_on_a_plain_failure_holds_that_commitment_alone(me):
    me.system.statuses.append((500, {"Retry-After": "600"}))
    await me.after()
    other = await refund(me, "OTH001")
    assert (await me.after(599), await me.after(100)) == ([other], [me.number])


@pytest.mark.parametrize("given", ["0", "-5", "soon", "Thu, 01 Jan 1970 00:00:00 GMT"])
async def test_a_short_or_senseless_retry_after_leaves_the_usual_wait(me, given):
    me.system.statuses.append((503, {"Retry-After": given}))
    await me.after()
    assert (await me.after(3), await me.after(2)) == ([], [me.number])


@pytest.mark.parametrize("given", ["86400", "9" * 400])
async def test_a_retry_after_that_outlasts_every_attempt_goes_to_an_agent(me, given):
    me.system.statuses.append((429, {"Retry-After": given}))
    await me.after()
    assert "Retry-After" in (await stored(me)).by_hand


async def test_one_rest_after_another_keeps_no_commitment_from_agents_for_over_four_hours(me):
    me.system.statuses.extend([(429, {"Retry-After": "10000"})] * 3)
    await me.after()
    others = [await refund(me, f"OTH00{each}") for each in range(3)]
    sender = me.sender()
    for seconds in (1, 10_100, 4400):
        assert await me.store.cases.open_commitments(for_agents=True) == []
        me.now += timedelta(seconds=seconds)
        await sender.round()
    cards = {each.number: each for each in await me.store.cases.open_commitments(for_agents=True)}
    assert (len(me.system.received), len(cards), set(cards) < {me.number, *others}) == (2, 3, True)
    for each in cards.values():
        assert ("Retry-After" in each.by_hand, "Check first" in each.by_hand) == (True, each.posted)


async def test_an_old_backlog_that_is_only_paced_goes_to_no_agent(me):
    await refund(me, "OTH001")
    me.system.statuses.extend([(429, {"Retry-After": "30"})] * 2)
    await me.after(86400)
    assert (await me.after(10), await me.store.cases.open_commitments(for_agents=True)) == ([], [])


async def test_doctor_warns_of_a_long_rest(me):
    me.now = max(me.now, datetime.now(UTC))
    me.system.statuses.append((429, {"Retry-After": "3600"}))
    await me.after()
    assert await findings(me, "Retry-After") == ["warning"]


@pytest.mark.parametrize("status", [429, 502, 504])
async def test_an_overloaded_endpoint_is_rested_and_then_tried_with_one_call(me, status):
    sender = me.sender()
    me.system.statuses.extend([status] * 2)
    await sender.round()
    for each in range(4):
        await refund(me, f"OTH00{each}")
    for seconds, calls in [(1, 1), (4, 2), (60, 7)]:
        me.now += timedelta(seconds=seconds)
        await sender.round()
        assert len(me.system.received) == calls


async def test_calls_that_failed_together_are_not_tried_again_together(me):
    numbers = [me.number, *[await refund(me, f"OTH00{each}") for each in range(4)]]
    me.system.statuses.extend([500] * 5)
    await me.after()
    waits = {(await stored(me, each)).next_try - me.now for each in numbers}
    assert (len(waits) > 2, all(WAITS[0] / 2 < each <= WAITS[0] for each in waits)) == (True, True)


async def test_after_410_nothing_is_sent_and_all_goes_to_agents_until_one_tries_again(me):
    me.system.statuses.append(410)
    await me.after()
    other = await refund(me, "OTH001")
    assert await me.after(86400) == []
    cards = await me.store.cases.open_commitments(for_agents=True)
    assert {each.number: "410" in each.by_hand for each in cards} == {me.number: True, other: True}
    assert await findings(me, "410") == ["warning"]

    await me.agent("!retry", other)
    assert await me.after() == [other]
    third = await refund(me, "OTH002")
    # The first is still an agent's, who may be paying it.
    assert await me.after(86400) == [third]


async def test_a_410_says_nothing_of_another_address(me):
    me.system.statuses.append(410)
    await me.after()
    me.hook += "?new"
    other = await refund(me, "OTH001")
    assert await me.after() == [other]


@pytest.mark.parametrize(
    ("status", "cause"), [(301, "OWED_WEBHOOK_URL"), (307, "redirect"), (401, "OWED_WEBHOOK_SECRET")]
)
async def test_a_redirect_is_not_followed_and_a_failure_says_what_to_mend(me, status, cause):
    me.system.statuses.append((status, {"Location": me.hook}))
    with capture_logs() as logs:
        assert await me.after() == [me.number]
    assert cause in logs[-1]["trouble"]


async def test_a_call_that_gets_no_answer_is_repeated_under_the_same_key(me, monkeypatch):
    gate = me.system.gates["RFD512"] = asyncio.Event()
    with capture_logs() as logs, monkeypatch.context() as patch:
        patch.setattr(calling, "TIMEOUT", 0.2)
        await me.after()
    gate.set()
    assert ("no answer in time" in logs[-1]["trouble"], set(await me.after(5))) == (True, {me.number})


@pytest.mark.parametrize("mishap", ["Redis fills", "the process stops"])
async def test_a_call_under_way_is_recorded_and_not_repeated(me, mishap):
    gate = me.system.gates["RFD512"] = asyncio.Event()
    running = asyncio.create_task(me.sender().round())
    await until(lambda: me.system.received)
    if mishap == "Redis fills":
        await me.database.redis.config_set("maxmemory", 1)
    else:
        running.cancel()
    gate.set()
    await asyncio.wait([running])
    await me.database.redis.config_set("maxmemory", 0)
    assert await me.after(60) == []


async def test_a_full_redis_stops_new_calls_and_says_why(me):
    await me.database.redis.config_set("maxmemory", 1)
    with capture_logs() as logs:
        assert await me.after() == []
    assert ["full" in each["reason"] for each in logs] == [True]
    await me.database.redis.config_set("maxmemory", 0)
    assert await me.after() == [me.number]


@pytest.mark.parametrize("key", [KEY, NEW_KEY])
async def test_while_a_secret_is_rotated_either_works_both_ways(me, key):
    me.secret, me.system.key = BOTH, key
    assert await me.after() == [me.number]
    assert (await me.back(me.number, key=b"a third key"), await me.back(me.number, key=key)) == (401, 200)


async def test_a_secret_that_is_taken_out_no_longer_signs_a_callback(me):
    await me.after()
    me.secret = BOTH.split()[0]
    assert await me.back(me.number, key=KEY) == 401


@pytest.mark.parametrize("secret", [f"{SECRET},hunter2", ","])
def test_each_of_several_secrets_is_checked(secret):
    with pytest.raises(SettingError, match="OWED_WEBHOOK_SECRET"):
        signer_of(Settings(owed_webhook_secret=secret))


async def test_an_agents_retry_ends_a_rest(me, monkeypatch):
    me.system.statuses.append((503, {"Retry-After": "86400"}))
    await me.after()
    other = await refund(me, "OTH001")
    assert await me.after(60) == []
    await me.agent("!retry", me.number)
    # The backlog is as long as a round looks.
    monkeypatch.setattr("adapters.webhook.sender.AT_ONCE", 1)
    assert await me.after() == [me.number, other]


async def test_a_retry_that_is_put_off_as_long_again_goes_back_to_its_agent(me):
    me.system.statuses.extend([(503, {"Retry-After": "86400"})] * 2)
    await me.after()
    await refund(me, "OTH001")
    await me.agent("!retry", me.number)
    assert (await me.after(60), "Retry-After" in (await stored(me)).by_hand) == ([me.number], True)


async def test_a_retry_that_is_asked_for_a_shorter_rest_shortens_it(me):
    me.system.statuses.extend([(503, {"Retry-After": "86400"}), (429, {"Retry-After": "30"})])
    await me.after()
    await me.agent("!retry", me.number)
    assert [await me.after(each) for each in (0, 20, 20)] == [[me.number], [], [me.number]]


async def test_doctor_warns_of_a_failing_webhook_with_the_cause_until_a_call_succeeds(me):
    me.system.key = NEW_KEY
    await me.after()
    assert await findings(me, "it answered 401 (check OWED_WEBHOOK_SECRET") == ["warning"]
    me.system.key = KEY
    await me.after(5)
    assert await findings(me, "") == []


async def test_each_call_is_counted_by_its_outcome(me):
    def counted():
        outcomes = ("HTTP 401", "connection refused", "ok")
        return [REGISTRY.get_sample_value("owed_webhook_calls_total", {"outcome": o}) or 0 for o in outcomes]

    before = counted()
    me.system.statuses.append(401)
    for hook in (me.system.url, "http://127.0.0.1:1/hook", me.system.url):
        me.hook = hook
        await me.after(60)
    assert counted() == [each + 1 for each in before]


@pytest.mark.parametrize(
    ("body", "where"), [("[]", "the body"), ('{"type": "commitment.fulfilled", "data": 1}', "data")]
)
async def test_a_callback_of_the_wrong_shape_is_refused_in_plain_words(me, body, where):
    with capture_logs() as logs:
        assert await me.back(me.number, body=body) == 400
    assert logs[0]["reason"] == f"{where}: it must be a JSON object"
