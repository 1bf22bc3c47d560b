"""The webhook and Redis, with commitments that have rows, typed text or an account."""

import pytest

from adapters.settings import Settings
from adapters.webhook.pacing import WAITS
from adapters.webhook.signing import signer_of
from bot.desk.cards import called
from tests.adapters.test_webhook import connected
from tests.fakes.fulfilment import SECRET, call_back
from tests.shopping import DELIVERED, Shopper


@pytest.fixture
async def me(database):
    me, signer = await Shopper(database).link(), signer_of(Settings(owed_webhook_secret=SECRET))
    async with connected(me, signer):
        yield me


async def test_rows_come_back_from_redis_as_they_were_and_go_out_whole_and_in_order(me):
    await me.ask_for("exchange", DELIVERED, ("1", "3"), "shoes-green-9", "keyboard-full-clicky", "maya-visa")
    assert (await me.store.cases.view(me.person)).conversation == me.turn.conversation
    await me.write("yes")
    stored, made = await me.store.cases.ledger(DELIVERED), me.turn.ledgers[DELIVERED]
    assert (stored.commitments, stored.lag) == (made.commitments, made.lag)
    await me.sender.round()
    ((_, event),) = me.system.received
    answers, rows = event["data"]["answers"], event["data"]["rows"]
    assert (
        answers["picked"] == [each["id"] for each in rows["picked"]] == [*rows["replacement"]] == ["1", "3"]
    )
    assert answers["replacement"] == {"1": "shoes-green-9", "3": "keyboard-full-clicky"}
    assert (answers["pay_with"], rows["pay_with"]["kind"]) == ("maya-visa", "credit_card")
    assert rows["replacement"]["3"] == me.shop.row("variants", "keyboard-full-clicky")


async def test_an_accounts_commitments_go_out_in_order_with_no_record_and_a_rejection_opens_a_case(me):
    texts = ["1 First Way, Leeds", '2 "Second" Way, Łódź']
    for text in texts:
        await me.ask_for("change_account_address")
        await me.write(text)
        await me.write("yes")
    me.system.statuses.append(500)
    await me.sender.round()
    me.now += WAITS[0]
    await me.sender.round()
    sent = [event["data"] for _, event in me.system.received]
    assert [each["answers"]["new_address"] for each in sent] == [texts[0], *texts]
    assert {(each["record"], each["account"]) for each in sent} == {(None, "maya")}
    assert await call_back(me.url, sent[1]["number"]) == 200
    assert await call_back(me.url, sent[2]["number"], "rejected") == 200
    assert called((await me.case()).reference) == "account maya"
    assert texts[0] in await me.ask_for("account_details")
