from datetime import timedelta

import pytest

from adapters.redis.log import Log
from bot.desk.actions import Subject
from bot.desk.refusal import Refusal
from bot.desk.thread import lines_of
from tests.customer import Customer, everything_in, message, reads

REFUND = reads("refund")


@pytest.fixture
def me(database):
    return Customer(database)


@pytest.fixture
def shadowed(database):
    return Customer(database, shadow=True)


async def paused_after_an_offer(me):
    offer = await me.say("refund RFD512", REFUND)
    await me.store.cases.pause(True)
    return offer


async def resumed(me, *answers):
    await me.store.cases.pause(False)
    return "\n".join(await me.catch_up(*answers))


async def test_a_question_during_a_pause_is_answered_after_it_and_its_case_leaves_the_queue(me):
    await me.store.cases.pause(True)
    assert "case number is 1" in (await me.say("refund RFD512")).text
    heard = await resumed(me, REFUND)
    assert "need not wait for an agent" in heard
    assert "RFD512" in heard
    assert (await me.case()).status == "with_bot"
    assert (await me.say("yes")).commitments


async def test_the_thread_shows_a_message_that_waited_once(me):
    await me.store.cases.pause(True)
    await me.say("refund RFD512")
    await resumed(me, REFUND)
    labels = [
        line.label for each in await me.store.cases.entries(Subject("case", "1")) for line in lines_of(each)
    ]
    assert labels == ["Customer", "Bot", "Bot, to what was waiting"]


@pytest.mark.parametrize("is_pressed", [False, True])
@pytest.mark.parametrize("then", [[], ["yes"], ["hello?"], ["thanks"]])
async def test_a_yes_during_a_pause_commits_once_after_it(me, is_pressed, then):
    offer = await paused_after_an_offer(me)
    await (me.press(offer, offer.posts[-1].buttons[0].label) if is_pressed else me.say("yes"))
    for text in then:
        await me.say(text)
    assert await me.ledger("RFD512") == ()
    heard = await resumed(me)
    (made,) = await me.ledger("RFD512")
    assert made.number in heard
    assert await resumed(me) == ""


@pytest.mark.parametrize(
    ("text", "is_edit"), [("no", False), ("wait", False), ("never mind", False), ("no", True)]
)
async def test_a_waiting_yes_that_they_have_thought_better_of_commits_nothing(me, text, is_edit):
    await paused_after_an_offer(me)
    await me.say("yes")
    await me.say(text, is_edit=is_edit)
    await resumed(me)
    assert await me.ledger("RFD512") == ()


async def test_an_ok_to_the_news_of_the_case_is_no_yes_to_the_offer(me):
    await paused_after_an_offer(me)
    await me.say("")
    await me.say("ok")
    await resumed(me)
    assert await me.ledger("RFD512") == ()
    assert (await me.say("yes")).commitments


async def test_a_waiting_yes_is_decided_on_the_record_as_it_now_is(me):
    await paused_after_an_offer(me)
    await me.say("yes")
    await me.agent("!grant refund")
    await resumed(me)
    assert len(await me.ledger("RFD512")) == 1


async def test_a_proof_during_a_pause_counts_after_it_and_is_then_kept_nowhere(me, database):
    await me.say("refund OTH900", REFUND)
    await me.store.cases.pause(True)
    await me.say("Nowak")
    await resumed(me)
    assert (await me.store.cases.view(me.person)).conversation.proven == ("OTH900",)
    assert "Nowak" not in await everything_in(database)


async def test_what_waited_is_answered_before_a_message_that_is_in_the_inbox(me):
    await me.store.cases.pause(True)
    await me.say("refund RFD512")
    await me.store.accept(message("never mind"))
    await resumed(me, REFUND)
    assert (await me.store.cases.view(me.person)).conversation.agenda.question is None


async def test_a_case_with_another_cause_stays_in_the_queue(me):
    await me.say("agent")
    await me.store.cases.pause(True)
    await me.say("refund RFD512")
    heard = await resumed(me, REFUND)
    assert ("RFD512" in heard, "need not wait" in heard) == (True, False)
    assert (await me.case()).awaits_agent


async def test_a_request_for_a_person_during_a_pause_still_gets_one(me):
    await me.store.cases.pause(True)
    await me.say("agent")
    assert "need not wait" not in await resumed(me)
    assert ((await me.case()).status, (await me.case()).reason) == (
        "waiting",
        "The customer asked for a person",
    )


async def test_a_resume_leaves_an_agents_customer_alone_and_the_hand_back_does_not(me):
    await me.store.cases.pause(True)
    await me.say("refund RFD512")
    await me.agent("!take")
    assert await resumed(me) == ""
    await me.agent("!handback")
    notice, answer = await me.catch_up(REFUND)
    assert ("this is the bot again" in notice, "RFD512" in answer) == (True, True)


@pytest.mark.parametrize("ending", [["Let me see.", "!handback"], ["!close"]])
async def test_what_an_agent_has_answered_or_closed_is_not_answered_again(me, database, ending):
    await me.say("agent")
    await me.agent("!take")
    await me.say("refund RFD512")
    for each in ending:
        await me.agent(each)
    assert "RFD512" not in "".join(await me.catch_up())
    assert not await database.redis.exists(database.key("waiting", me.person))


async def test_after_a_hand_back_idle_words_to_the_agent_get_no_reply(me):
    await me.say("agent")
    await me.agent("!take")
    for text in ("hello?", "???", "Nowak", "one sec"):
        await me.say(text)
    await me.agent("!handback")
    assert len(await me.catch_up()) == 1
    assert (await me.case()).status == "with_bot"


async def test_a_yes_to_an_agent_commits_nothing_and_the_bot_offers_again(me):
    await me.say("refund RFD512", REFUND)
    await me.store.cases.pause(True)
    await me.say("yes")
    await me.agent("!take")
    await me.store.cases.pause(False)
    await me.agent("!handback")
    await me.catch_up()
    assert await me.ledger("RFD512") == ()
    assert (await me.say("yes")).commitments


async def test_a_hand_back_from_the_queue_keeps_the_offer_for_a_waiting_yes(me):
    await paused_after_an_offer(me)
    await me.say("yes")
    await me.agent("!handback")
    await me.catch_up()
    await resumed(me)
    assert len(await me.ledger("RFD512")) == 1


async def test_a_message_that_waited_for_days_is_answered(me):
    await me.store.cases.pause(True)
    await me.say("refund RFD512")
    me.now += timedelta(days=3)
    assert "RFD512" in await resumed(me, REFUND)


async def test_erasure_takes_what_is_waiting(me, database):
    await me.store.cases.pause(True)
    await me.say("about my gallstones")
    await Log(database).erase(me.person)
    assert "gallstones" not in await everything_in(database)


@pytest.mark.parametrize("is_pressed", [False, True])
async def test_in_shadow_mode_a_yes_counts_though_a_later_draft_is_unsent(shadowed, is_pressed):
    offer = await shadowed.say("refund RFD512", REFUND)
    await shadowed.agent("!send")
    await shadowed.deliver()
    await shadowed.say("hello")
    yes = shadowed.press(offer, offer.posts[-1].buttons[0].label) if is_pressed else shadowed.say("yes")
    assert [each.status for each in (await yes).commitments] == ["unapproved"]


async def test_in_shadow_mode_a_yes_to_an_offer_that_was_never_sent_commits_nothing(shadowed):
    await shadowed.say("refund RFD512", REFUND)
    await shadowed.say("hello")
    assert (await shadowed.say("yes")).commitments == ()


async def test_a_draft_that_a_takeover_cancelled_is_made_again_after_the_hand_back(shadowed):
    await shadowed.say("refund RFD512", REFUND)
    await shadowed.agent("!take")
    await shadowed.agent("!handback")
    assert await shadowed.catch_up(REFUND) == []
    await shadowed.agent("!send")
    assert "RFD512" in (await shadowed.deliver())[0]


async def test_a_receipt_that_a_takeover_cancelled_is_drafted_again(shadowed):
    await shadowed.say("refund RFD512", REFUND)
    await shadowed.agent("!send")
    await shadowed.deliver()
    (made,) = (await shadowed.say("yes")).commitments
    await shadowed.agent("!take")
    await shadowed.agent("!handback")
    await shadowed.catch_up()
    (draft,) = (await shadowed.case()).held
    assert made.number in draft.posts[-1].text


async def test_a_hand_back_from_the_queue_keeps_the_drafts_and_makes_none_twice(shadowed):
    await shadowed.say("agent")
    await shadowed.agent("!send")
    await shadowed.say("refund RFD512", REFUND)
    await shadowed.agent("!handback")
    await shadowed.catch_up()
    (draft,) = (await shadowed.case()).held
    assert "RFD512" in draft.posts[-1].text
    assert (await shadowed.case()).is_queued


async def test_an_edited_draft_keeps_its_question_and_the_bot_keeps_the_conversation(shadowed):
    offer = await shadowed.say("refund RFD512", REFUND)
    await shadowed.agent("!edit Good news, and sorry for the trouble.")
    assert await shadowed.deliver() == []
    await shadowed.agent("!send")
    (heard,) = await shadowed.deliver()
    assert heard.startswith("Good news, and sorry for the trouble.\n\n")
    assert offer.conversation.agenda.question.offers[0].what[1:] in heard
    assert heard.endswith(offer.said[-1].text)
    assert (await shadowed.say("yes")).commitments


async def test_an_edit_that_promises_what_is_not_owed_is_the_senders_exception(shadowed):
    await shadowed.say("refund MOF240", REFUND)
    assert "promises a refund" in (await shadowed.agent("!edit I will refund you in full."))["reasons"][0]
    assert (await shadowed.agent("!send"))["exception"]


async def test_the_button_under_a_draft_does_not_send_its_edit(shadowed):
    turn = await shadowed.say("refund MOF240", REFUND)
    await shadowed.agent("!edit Sorry, no.")
    with pytest.raises(Refusal, match="no longer held"):
        await shadowed.agent(f"!send {turn.scene.token}")


async def test_what_the_agent_has_seen_and_handed_back_does_not_call_for_them_again(me):
    await me.say("agent")
    await me.agent("!take")
    await me.say("a person, please")
    await me.say("your records on my trip are all wrong, I never flew")
    await me.agent("!handback")
    _, answer = await me.catch_up(reads(signals=["disputes_record"]))
    assert answer.endswith("an agent?")
    assert (await me.case()).status == "with_bot"


@pytest.mark.parametrize("state", ["paused", "taken", "edit"])
async def test_words_of_self_harm_make_a_case_urgent_though_no_reader_sees_them(me, state):
    await me.say("agent")
    await me.store.cases.pause(state == "paused")
    await me.agent("!take" if state == "taken" else "note: seen")
    turn = await me.say("I am going to kill myself", is_edit=state == "edit")
    assert ((await me.case()).priority, turn.calls, bool(turn.posts)) == ("urgent", [], state != "taken")


async def test_a_request_that_comes_with_a_legal_threat_in_a_pause_is_answered_after_it(me):
    await me.store.cases.pause(True)
    await me.say("Refund RFD512 or you will hear from my lawyer")
    assert "412.50" in await resumed(me, REFUND)
    assert ((await me.case()).status, (await me.case()).priority) == ("waiting", "urgent")


async def test_an_agent_sees_words_of_self_harm_that_came_in_place_of_a_proof(me):
    await me.say("refund OTH900", REFUND)
    words = (await me.say("Nowak. I want to end my life")).words
    assert ("end my life" in words, "Nowak" in words) == (True, False)


@pytest.mark.parametrize("state", ["paused", "taken", "shadow"])
async def test_a_message_waits_without_its_card_number(database, state):
    me = Customer(database, shadow=state == "shadow")
    await me.say("agent")
    await me.store.cases.pause(state == "paused")
    await me.agent("!take" if state == "taken" else "note: seen")
    await me.say("refund RFD512 to 4111 1111 1111 1111", REFUND, is_read=False)
    assert (await me.case()).unanswered
    assert "1111 1111" not in await everything_in(database)


async def test_a_proof_whose_draft_was_cancelled_is_not_kept_and_its_answer_is_drafted_again(
    shadowed, database
):
    await shadowed.say("refund OTH900", REFUND)
    await shadowed.agent("!send")
    await shadowed.say("Nowak")
    assert "Nowak" not in await everything_in(database)
    await shadowed.agent("!take")
    await shadowed.agent("!handback")
    await shadowed.catch_up()
    assert "518.75" in (await shadowed.case()).held[-1].posts[-1].text


async def test_a_yes_that_an_agents_reply_came_after_is_offered_again_at_the_hand_back(me):
    await paused_after_an_offer(me)
    await me.say("yes")
    await me.agent("Got it, one moment.")
    await resumed(me)
    await me.agent("!handback")
    assert "412.50" in (await me.catch_up())[-1]
    assert await me.ledger("RFD512") == ()
    assert (await me.say("yes")).commitments


async def test_calls_from_the_wait_get_no_replies_of_their_own(me):
    await me.store.cases.pause(True)
    for text in ("refund RFD512", "hello??", "???", "yes"):
        await me.say(text)
    await me.store.cases.pause(False)
    assert len(await me.catch_up(REFUND)) == 1
    assert (await me.say("yes")).commitments
