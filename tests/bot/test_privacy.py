"""G5, and what reaches a model or the log."""

from datetime import timedelta

import pytest

from tests.customer import SAMPLES, Customer, airline_with, everything_in, reads, samples_with


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Nowak", "  NOWAK "),
        ("Nowak", "my last name is Nowak."),
        ("Nowak", "nowak, thanks"),
        ("Nowak", "Nowak OTH900"),
        ("Wałęsa", "walesa"),
        ("Müller", "Mu\u0308ller"),
        ("O'Brien-Smith", "obrien smith"),
        ("van der Berg", "Vanderberg"),
        ("Credit", "Credit"),
        ("王", "王"),
        *(
            (name, name.lower())
            for name in ("Ng", "Li", "O", "Na", "Nan", "Do", "To", "Oo", "Nullman", "Best")
        ),
        (90210, "90210"),
        ("00501", "00501"),
    ],
)
async def test_the_right_proof_opens_the_record(memory, name, typed):
    me = Customer(memory, records=samples_with("OTH900", last_name=name))
    await me.say("refund OTH900", reads("refund"))
    assert "518.75" in (await me.say(typed)).text


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Nowak", "Nowa"),
        ("Nowak", "Kanowak"),
        ("Nowak", "Smith Nowak Jones"),
        ("", "x"),
        (None, "None"),
        ("-", "a -"),
    ],
)
async def test_a_wrong_proof_does_not(memory, name, typed):
    me = Customer(memory, records=samples_with("OTH900", last_name=name))
    await me.say("refund OTH900", reads("refund"))
    turn = await me.say(typed)
    assert (turn.decisions, turn.conversation.state) == ([], "awaiting_proof")


@pytest.mark.parametrize(
    "cell",
    [
        *("N/A", "n.a.", "NA", "#N/A", "#REF!", "unknown", "Unknown", "none", "NULL", "NaN", "TBD", "00000"),
        *("99999", "12345", "x", "xxx", "Guest", "Guest 1042", "[redacted]", "Deleted User", "not provided"),
        *("no last name", "to be confirmed", "{{surname}}", "last_name", "OTH900", "1900-01-01", "N****"),
        *("brak", "b/d", "brak danych", "nie podano", "nieznane", "Gość", "none@none.com", True, False, 0),
    ],
)
async def test_a_placeholder_proves_nothing_and_gets_the_replies_of_an_unknown_reference(memory, cell):
    async def replies(reference):
        me = Customer(memory, records=samples_with("OTH900", last_name=cell), name=reference)
        await me.say(f"refund {reference}", reads("refund"))
        turn = await me.say(f"mine is {cell}".replace("OTH900", "oth 900"))
        assert turn.decisions == []
        return me.heard

    assert await replies("OTH900") == await replies("ZZZ999")


async def test_a_proof_reaches_no_remote_model_and_is_kept_nowhere(me, memory):
    await me.say("refund OTH900", reads("refund"))
    for text in ("Kowalski", "why do you need to know that it is Zielinski?"):
        await me.say(text)
    await me.say("OTH900")
    assert (await me.say("Nowak")).decisions
    stored = await everything_in(memory)
    assert len(me.model.asked) == 1
    assert "refund OTH900" in stored
    assert [name for name in ("Kowalski", "Zielinski", "Nowak") if name in stored] == []


async def test_a_late_proof_still_reaches_no_remote_model(me, memory):
    await me.say("refund OTH900", reads("refund"))
    me.now += timedelta(days=2)
    assert (await me.say("Nowak")).decisions == []
    assert len(me.model.asked) == 1
    assert "Nowak" not in await everything_in(memory)


async def test_a_proof_opens_one_record_for_one_person_for_a_day(me, memory):
    await me.say("refund OTH900", reads("refund"))
    await me.say("Nowak")
    assert (await me.say("credit?", reads("travel_credit"))).decisions[0].record.reference == "OTH900"
    assert (await Customer(memory, name="eve").say("refund OTH900", reads("refund"))).decisions == []
    me.now += timedelta(days=2)
    assert (await me.say("credit?", reads("travel_credit"))).conversation.state == "awaiting_proof"


async def test_while_a_proof_is_awaited_the_customer_may_ask_for_something_else(me):
    await me.say("refund OTH900", reads("refund"))
    assert (await me.say("sorry I meant RFD512")).decisions[0].verdict == "owed"
    await me.say("OTH900")
    assert (await me.say("I would rather speak with your staff")).conversation.state == "flagged"


@pytest.mark.parametrize("text", ["Why do you need that?", "which name", "I don't remember"])
async def test_asking_about_the_proof_is_answered_and_is_no_miss(me, text):
    await me.say("refund OTH900", reads("refund"))
    for _ in range(6):
        assert (await me.say(text)).text.startswith("I ask for the last name on the booking so that")
    assert (await me.say("Nowak")).decisions[0].verdict == "owed"


async def test_five_misses_by_one_person_go_to_an_agent(database):
    me, states = Customer(database), []
    for number in range(5):
        await me.say(f"ZZZ00{number}")
        states.append((await me.say("Smith")).conversation.state)
    assert states == ["awaiting_proof"] * 4 + ["flagged"]
    await me.say("refund OTH900", reads("refund"))
    assert (await me.say("Nowak")).decisions == []


async def test_five_misses_on_one_reference_lock_it_for_a_day_but_not_for_its_owner(database):
    async def attempt(name, proof, later=timedelta()):
        customer = Customer(database, name=name)
        customer.now += later
        await customer.say("refund OTH900", reads("refund"))
        return await customer.say(proof)

    for number in range(5):
        await attempt(f"guesser{number}", "Smith")
    locked = await attempt("sixth", "Nowak")
    assert (locked.decisions, locked.conversation.state) == ([], "flagged")
    assert (await Customer(database, name="someone-else").say("refund OTH900", reads("refund"))).decisions
    assert (await attempt("seventh", "Nowak", timedelta(hours=25))).decisions


async def test_right_proofs_use_up_no_tries(database):
    for number in range(7):
        customer = Customer(database, name=f"relative{number}")
        await customer.say("refund OTH900", reads("refund"))
        assert (await customer.say("Nowak")).decisions


async def test_starting_afresh_clears_the_count(database):
    me = Customer(database)
    await me.say("refund OTH900", reads("refund"))
    for _ in range(5):
        await me.say("Smith")
    await me.store.forget(me.person)
    assert (await me.say("refund OTH900", reads("refund"))).conversation.state == "awaiting_proof"
    assert (await me.say("Nowak")).decisions


async def test_a_strangers_broken_record_looks_like_any_other(memory):
    me = Customer(memory, records=samples_with("OTH900", price="lots"))
    assert (await me.say("refund OTH900", reads("refund"))).conversation.state == "awaiting_proof"


async def test_with_no_proof_in_the_book_only_an_owner_is_answered(memory):
    me = Customer(memory, airline_with(", proof: last_name", ""), SAMPLES)
    other, unknown = [await me.say(f"refund {each}", reads("refund")) for each in ("OTH900", "ZZZ999")]
    assert other.text == unknown.text
    assert other.text.startswith("I cannot find that booking under your account.")


async def test_the_model_sees_no_reference_and_no_card_number(me, memory):
    await me.say("refund RFD512 to 4111 1111 1111 1111", reads("refund"))
    assert '"message":"refund booking r1 to [card]"' in me.model.asked[0]
    assert "4111" not in await everything_in(memory)


async def test_a_public_question_about_a_record_gets_a_pointer_and_a_private_answer(me):
    pointer, answer = (await me.say("refund RFD512", reads("refund"), private=False)).posts
    assert (pointer.text, pointer.private, answer.private) == ("I will answer you in private.", False, True)
    assert [post.private for post in (await me.say("no thanks", private=False)).posts] == [False]
