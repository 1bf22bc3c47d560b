"""Owed is not paid: the offer, the yes, and the one commitment."""

import asyncio
from datetime import timedelta
from decimal import Decimal
from itertools import count

import pytest
from redis.exceptions import ConnectionError as Lost

from adapters.records import RecordFile
from adapters.redis.codec import unpack
from bot.desk.refusal import Refusal
from bot.messages import Message
from bot.ports import SendLater, Ticket
from bot.worker import Answerer, Sender
from policy import load_book
from tests.books import carrier_taking_nothing
from tests.customer import NOW, Customer, message, reads, samples_with

BEREAVED = reads("bereavement_fare", say={"bereavement": True})


async def offered(me, reference="RFD512"):
    turn = await me.say(f"refund {reference}", reads("refund"))
    assert turn.conversation.stage == "awaiting_confirmation"
    return turn


@pytest.mark.parametrize(
    "yes",
    [
        "yes",
        "Yes please!",
        "ok",
        "go ahead",
        "ugh just do it",
        "👍",
        "👍🏽",
        "1",
        "(1)",
        "yes, thanks",
        "Yes yes!",
        "*yes*",
        "ok！",
        "yes :)",
    ],
)
async def test_a_yes_makes_a_commitment_that_is_requested_and_not_paid(me, yes):
    await offered(me)
    turn = await me.say(yes)
    (made,) = await me.ledger("RFD512")
    assert (made.terms.act, made.terms.values, made.status) == ("refund", {"amount": "412.50"}, "requested")
    assert turn.text.startswith(
        f"A refund for booking RFD512 (CAD 412.50 to you) has been requested. Its number is {made.number}."
    )
    assert (turn.conversation.state, turn.rules, turn.calls) == ("idle", ("REF-1",), [])


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("no", ()),
        ("thanks", ()),
        ("yes but only if I can keep my seat", [reads(remark="yes")]),
        ("never mind", ()),
        ("ok?", ()),
        ("yes?", ()),
        ("👍👎", ()),
        *((each, ()) for each in ("~yes~", "~~yes~~", "y̶e̶s̶", "-yes-", "||yes||", "> yes", '"yes"', "'yes'")),
        *(
            (each, ())
            for each in ("ok？", "ok؟", "¿ok", "ok‽", "ok⁉️", "ok…", "yes :(", "yes :/", "~👍~", "(yes)")
        ),
    ],
)
async def test_nothing_but_a_plain_yes_commits(me, text, answers):
    await offered(me)
    await me.say(text, *answers)
    assert await me.ledger("RFD512") == ()


@pytest.mark.parametrize(
    "plan", [{"after": ["miss"]}, {"after": ["board"]}, {"wait": "+3d"}, {"after": ["other"]}]
)
async def test_a_what_if_is_never_offered(me, plan):
    turn = await me.say("what if, on RFD512", reads("travel_credit", "refund", **plan))
    assert "Shall I request" not in turn.text
    await me.say("yes")
    assert await me.ledger("RFD512") == ()


@pytest.mark.parametrize("text", ["where is my money", "Any news?", "help"])
async def test_whoever_waits_on_an_open_offer_is_told_that_nothing_is_requested(me, text):
    offer = (await offered(me)).said[-1].text
    for _ in range(2):
        assert (await me.say(text)).text.endswith(f"I have not requested anything yet.\n\n{offer}")
    await me.say("yes")
    assert len(await me.ledger("RFD512")) == 1


async def test_chasing_a_declined_offer_gets_it_again(me):
    first = await offered(me)
    await me.say("no")
    assert (await me.say("where is my money")).text == f"I have not requested anything yet.\n\n{first.text}"


async def test_chasing_after_a_what_if_gets_the_offer_of_what_is_owed_today(me):
    await me.say("refund RFD512 after I miss it?", reads("refund", after=["miss"]))
    assert (await me.say("where is my money")).text.endswith(
        "Shall I request a refund for booking RFD512 (CAD 412.50 to you)?"
    )


async def test_nothing_is_denied_of_a_record_that_has_not_been_seen(me):
    await offered(me)
    await me.say("yes")
    await me.store.forget(me.person)
    menu = await me.say("where is my money")
    assert "not requested" not in menu.text
    await me.press(menu, "A refund")
    assert "has been requested" in (await me.say("RFD512")).text


async def test_what_is_owed_instead_is_what_is_offered(me):
    await offered(me, "FUT315")
    await me.say("yes")
    assert [each.terms.act for each in await me.ledger("FUT315")] == ["travel_credit"]


async def test_a_yes_that_was_written_before_the_offer_was_posted_does_not_bind(me):
    await me.say("refund RFD512", reads("refund"), deliver=False)
    await me.store.accept(message("yes"))
    await me.deliver()
    early = await Answerer(me.store, me.bot, {})(Ticket("inbox", me.person))
    assert early.text.startswith("I have not requested anything yet.")
    await me.deliver()
    await me.say("yes", waited=timedelta(seconds=3))
    assert await me.ledger("RFD512") == ()
    await me.say("yes")
    assert len(await me.ledger("RFD512")) == 1


async def test_a_yes_does_not_bind_to_an_offer_whose_post_failed(me):
    class Busy:
        async def send(self, post, *, again, check):
            await check()
            failed.set()
            raise SendLater("429", 60)

    failed = asyncio.Event()
    await me.say("refund RFD512", reads("refund"), deliver=False)
    sending = asyncio.create_task(Sender(me.store, {"terminal": Busy()})(Ticket("outbox", me.person)))
    await failed.wait()
    await asyncio.sleep(0.05)
    await me.say("yes", deliver=False)
    sending.cancel()
    assert await me.ledger("RFD512") == ()


async def test_a_changed_amount_makes_a_new_offer(me):
    first = await offered(me)
    me.records.by_reference["RFD512"] |= {"price": "300.00"}
    turn = await me.press(first, "Yes")
    assert turn.text.startswith("Something has changed")
    assert (turn.text.endswith("(CAD 300.00 to you)?"), await me.ledger("RFD512")) == (True, ())
    assert "closed" in (await me.press(first, "Yes")).text
    await me.press(turn, "Yes")
    assert [each.terms.values for each in await me.ledger("RFD512")] == [{"amount": "300.00"}]


async def test_an_act_that_was_owed_when_offered_and_is_no_longer_goes_to_an_agent(me):
    await offered(me)
    me.records.by_reference["RFD512"] |= {"boarded": True, "flown": True}
    turn = await me.say("yes")
    assert (turn.conversation.state, await me.ledger("RFD512")) == ("flagged", ())
    assert "cannot have" not in turn.text


async def test_a_yes_from_someone_who_no_longer_owns_the_record_is_asked_for_proof(me):
    await offered(me)
    me.records.by_reference["RFD512"] |= {"owners": []}
    assert ((await me.say("yes")).conversation.state, await me.ledger("RFD512")) == ("awaiting_proof", ())


async def test_an_offer_expires_with_the_conversation(me):
    turn = await offered(me)
    me.now += timedelta(hours=25)
    await me.press(turn, "Yes")
    assert await me.ledger("RFD512") == ()


@pytest.mark.parametrize("text", ["yes", "go ahead", "thanks"])
async def test_a_late_yes_is_told_that_nothing_was_requested(me, text):
    await offered(me)
    me.now += timedelta(hours=25)
    assert "expired, so I have not requested anything" in (await me.say(text)).text
    assert await me.ledger("RFD512") == ()


async def test_thanks_a_day_after_a_receipt_hears_of_no_expired_offer(me):
    await offered(me)
    await me.say("yes")
    me.now += timedelta(hours=25)
    assert "expired" not in (await me.say("thanks")).text


@pytest.mark.parametrize(
    "text", ["wen do i get the money", "When will I get my money back?", "how long until the money arrives"]
)
async def test_asking_when_the_money_comes_gets_the_commitments_status(me, text):
    await offered(me)
    (made,) = (await me.say("yes")).commitments
    assert made.number in (await me.say(text)).text


async def test_asking_when_the_money_comes_with_nothing_in_hand_is_left_to_the_reader(me):
    assert (await me.say("when do I get my money back?", reads("refund"))).conversation.stage != "idle"


async def test_of_several_offers_one_can_be_taken_by_its_number_and_the_other_stays_open(me):
    await me.say("refund RFD512 and CXL777", reads("refund"))
    assert (await me.say("2")).text.endswith(
        "Shall I request a refund for booking RFD512 (CAD 412.50 to you)?"
    )
    assert (len(await me.ledger("RFD512")), len(await me.ledger("CXL777"))) == (0, 1)


@pytest.mark.parametrize(("mark", "made"), [("{}", 1), ("{}?", 0), ("~{}~", 0)])
async def test_an_offers_typed_label_is_a_yes_only_if_it_is_plain(me, mark, made):
    await me.say("refund RFD512 and CXL777", reads("refund"))
    await me.say(mark.format("a refund for booking RFD512 (CAD 412.50 to you)"))
    assert len(await me.ledger("RFD512")) == made


async def test_whoever_asks_again_or_asks_where_it_is_gets_its_number_and_status(me):
    await offered(me)
    await me.say("yes")
    (made,) = await me.ledger("RFD512")
    status = (
        f"A refund for booking RFD512 (CAD 412.50 to you) has been requested. Its number is {made.number}."
    )
    me.now += timedelta(days=3)
    assert (await me.say("refund RFD512", reads("refund"))).text == status
    for text in ("where is it?", "Any update?", f"status of {made.number}"):
        assert (await me.say(text)).text.startswith(f"{status} The money goes back to the card")
    other = (await me.say("credit then", reads("travel_credit"))).text
    assert ("(ONE-1)" in other, other.endswith(status)) == (True, True)
    await me.agent("!done", made.number)
    assert (await me.say("where is it")).text.endswith("has been carried out.")


async def test_the_second_of_two_owners_is_refused_at_commit_and_told_of_the_first(database):
    records = samples_with("RFD512", owners=["terminal:a", "terminal:b"])
    owners, prepared = [Customer(database, records=records, name=each) for each in "ab"], []
    for owner in owners:
        await offered(owner)
        await owner.store.accept(message("yes", owner.person))
        head = await owner.store.take(Ticket("inbox", owner.person))
        prepared.append(
            (head, await owner.bot.answer(head.conversation(), unpack(Message, head.entry), seen=head.seen))
        )
    assert [await owners[0].store.commit(*each) for each in prepared] == [True, False]
    turn = await Answerer(owners[1].store, owners[1].bot, {})(Ticket("inbox", "terminal:b"))
    (made,) = await owners[0].ledger("RFD512")
    assert made.number in turn.text
    asked = await owners[1].say(f"hello, I would like to know what became of {made.number}", reads("other"))
    assert asked.text.startswith(turn.text)


async def test_a_worker_that_dies_at_any_call_of_the_turn_makes_one_commitment(database, monkeypatch):
    execute, died = database.redis.execute_command, 0

    async def dying(*command, **options):
        if (step := next(steps)) == last:
            raise Lost
        answer = await execute(*command, **options)
        if step + 0.5 == last:
            raise Lost
        return answer

    for last in (half / 2 for half in count()):
        reference, steps = f"RFD{int(last * 2):03}", count()
        me = Customer(database, records=samples_with("RFD512", reference=reference))
        await offered(me, reference)
        await me.store.accept(message("yes"))
        work, before = Answerer(me.store, me.bot, {}), died
        with monkeypatch.context() as patch:
            patch.setattr(database.redis, "execute_command", dying)
            try:
                await work(Ticket("inbox", me.person))
            except Lost:
                died += 1
        await work(Ticket("inbox", me.person))
        (made,) = await me.ledger(reference)
        assert [made.number in text for text in await me.deliver()] == [True]
        if died == before:
            break
    assert died >= 6


@pytest.mark.parametrize(("limit", "status"), [("412.50", "requested"), ("412.49", "unapproved")])
async def test_an_amount_above_the_limit_is_held_for_approval(memory, limit, status):
    me = Customer(memory, approve_above=Decimal(limit))
    await offered(me)
    turn = await me.say("yes")
    assert [each.status for each in await me.ledger("RFD512")] == [status]
    assert ("must first approve" in turn.text) == (status == "unapproved")
    assert bool(await me.store.cases.errands(me.now, 9)) == (status == "requested")


async def test_a_commitment_on_a_claim_waits_for_an_agent(me):
    await me.say("my father died, FUT315", BEREAVED)
    assert "An agent must first confirm that this trip is because of a death" in (await me.say("yes")).text
    (made,) = await me.ledger("FUT315")
    assert await me.store.cases.errands(me.now, 9) == []
    await me.agent("!verify", made.number)
    assert [each.number for each in await me.store.cases.errands(me.now, 9)] == [made.number]
    assert await me.deliver() == [
        f"An agent has confirmed request {made.number}, for the bereavement fare for booking FUT315. It "
        f"will now be processed. We will e-mail you the new fare."
    ]


@pytest.fixture
async def delayed(memory):
    """A traveller who has cancelled on a claim, and has then been promised what rests on that."""
    book = carrier_taking_nothing()
    segment = {"id": "1", "status": "delayed", "price": 100, "fares": {}}
    trip = {"reference": "AB12CD", "owners": ["terminal:me"], "cabin": "economy", "membership": "regular"}
    trip |= {
        "insured": True,
        "booked_at": NOW - timedelta(days=9),
        "passengers": 1,
        "bags": 0,
        "segments": [segment],
    }
    me = Customer(memory, book, RecordFile([trip | {"booked_at": trip["booked_at"].isoformat()}]))
    await me.say("I am ill, cancel AB12CD", reads("cancel", say={"reason": "health"}))
    await me.say("yes")
    me.offer = await me.say("and for the delay?", reads("compensation", say={"complaint": "delayed"}))
    await me.say("yes")
    return me


async def test_what_rests_on_a_conditional_commitment_keeps_its_condition(delayed):
    base, resting = await delayed.ledger("AB12CD")
    assert f"That holds provided that {base.offer.condition}." in delayed.offer.text
    assert (resting.status, resting.terms.rests_on) == ("unverified", (base.number,))
    with pytest.raises(Refusal, match="on which it rests"):
        await delayed.agent("!verify", resting.number)
    await delayed.agent("!verify", base.number)
    assert [each.status for each in await delayed.ledger("AB12CD")] == ["requested", "requested"]


async def test_what_rests_on_a_rejected_commitment_falls_with_it(delayed):
    base, _ = await delayed.ledger("AB12CD")
    await delayed.agent("!reject no doctor's note", base.number)
    assert [each.status for each in await delayed.ledger("AB12CD")] == ["rejected", "void"]
    told = await delayed.deliver()
    assert ("turned down" in told[0], "withdrawn" in told[1], "doctor" in "".join(told)) == (
        True,
        True,
        False,
    )


async def test_a_repeatable_act_is_committed_again_only_with_other_answers(memory):
    me = Customer(memory, carrier_taking_nothing())
    for bags, commitments in [("5", 1), ("5", 1), ("6", 2)]:
        await me.say("bags on ECO2PX", reads("set_bags", say={"total_bags": bags}))
        await me.say("yes")
        assert len(await me.ledger("ECO2PX")) == commitments
    assert [each.status for each in await me.ledger("ECO2PX")] == ["requested", "unapproved"]


async def test_what_rests_on_a_commitment_that_was_never_held_falls_with_it_too(memory):
    me = Customer(memory, carrier_taking_nothing())
    await me.say("change BIZ9DL", reads("change_flights", say={"same_route": True}))
    await me.say("yes")
    await me.say("and for the delay?", reads("compensation", say={"complaint": "delayed"}))
    assert (await me.say("yes")).commitments[0].status == "requested"
    await me.agent("!reject", (await me.ledger("BIZ9DL"))[0].number)
    assert [each.status for each in await me.ledger("BIZ9DL")] == ["rejected", "void"]


async def test_asking_after_an_items_commitment_without_naming_it_gets_its_status_alone(memory):
    me = Customer(memory, load_book("subscription"))
    await me.say("credit for November", reads("service_credit"))
    status = (await me.say("yes")).text
    me.now += timedelta(days=2)
    assert status.startswith((await me.say("where is my credit?", reads("service_credit"))).text)


@pytest.mark.parametrize(("verb", "second"), [("!void", "requested"), ("!reject", "unapproved")])
async def test_after_a_void_it_can_be_had_again_and_after_a_rejection_only_with_approval(me, verb, second):
    for _ in range(2):
        await offered(me)
        await me.say("yes")
        first, *again = await me.ledger("RFD512")
        if not again:
            await me.agent(verb, first.number)
    assert [each.status for each in again] == [second]


@pytest.fixture
def me(memory):
    return Customer(memory, records=samples_with("RFD512"))
