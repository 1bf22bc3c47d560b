from adapters.redis.books import Books
from adapters.tools.audit.history import Query, Stored
from adapters.tools.gaps import Gaps
from guard.passage import Passage
from guard.promises.approval import approvals_of
from tests.customer import AIRLINE, Customer, reads

LOUNGE = Passage("airport.md", "Using the lounge", "", None, "Gold members enter the lounge for free.")


async def gaps_after(memory, *messages, **options):
    await Books(memory).keep(AIRLINE)
    for number, (text, reading) in enumerate(messages):
        await Customer(memory, name=f"customer{number}").say(text, reading)
    gaps, stored = Gaps(**options), Stored(memory)
    for entry in await stored.with_words([each async for each in stored.entries(Query())]):
        gaps.add(entry, AIRLINE)
    return gaps.found()


async def test_a_missed_question_wants_an_article_a_rule_an_example_or_an_approval(memory):
    outside = [
        *("How do I reset my password?", "I forgot my password"),
        *("Is there a student discount?", "How much do students pay?"),
        *("Where is the lounge?", "Who can enter the lounge?"),
    ]
    found = await gaps_after(
        memory,
        *((each, reads("other")) for each in outside),
        *((each, reads()) for each in ("gimme my dough", "dough back now")),
        approvals=approvals_of(AIRLINE, [LOUNGE], []),
    )
    assert {each.examples[0]: (each.wants, each.count) for each in found} == {
        "How do I reset my password?": ("article", 2),
        "Is there a student discount?": ("rule", 2),
        "Where is the lounge?": ("approval", 2),
        "gimme my dough": ("example", 2),
    }
    assert any(LOUNGE.digest[:8] in each.how for each in found)


async def test_nothing_is_proposed_for_what_was_said_once(memory):
    once = ["Who won the football?", "asdfgh qwerty", "Write me a poem", "ok so it is"]
    found = await gaps_after(memory, *((each, reads("other")) for each in once))
    assert ({(each.fix, each.how) for each in found}, sum(each.count for each in found)) == (
        {("none", "")},
        4,
    )
