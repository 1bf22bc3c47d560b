import pytest

from adapters.articles import read_articles
from adapters.articles.approvals import quotable
from adapters.articles.search import ArticleSearch
from bot.log import entry, summary
from bot.replies.excerpt import MAX_QUOTED, excerpt
from guard.passage import Passage
from policy import load_book
from tests.customer import Customer, by_keywords, reads

SHOP = load_book("shop")
PASSAGES = read_articles(SHOP.folder / "articles")
TRACKING = "How do I track my parcel?"
RETURNS = Passage("returns.md", "Can I return my order?", "", None, "You can return it within 90 days.")
LOST = Passage(
    "lost.md", "What if my parcel is lost?", "", None, "We will give you a refund for a lost parcel."
)


def articles(*more, approved=False):
    passages = (*PASSAGES, *more)
    return ArticleSearch(SHOP, passages, passages if approved else quotable(SHOP, passages))


@pytest.fixture
def shopper(memory):
    def shopper(*more, approved=False, model=False, **rest):
        local = None if model else by_keywords(SHOP)
        return Customer(memory, SHOP, local=local, articles=articles(*more, approved=approved), **rest)

    return shopper


def quoted(turn):
    return [each["heading"] for each in summary(turn)["sources"]]


def picks(handle):
    return reads(commands=[{"do": "article", "name": handle}])


async def test_a_question_gets_its_passage_word_for_word_with_its_title_and_link(shopper):
    turn = await shopper().say("how can I track a parcel")
    (passage,) = (each for each in PASSAGES if each.heading == TRACKING)
    assert turn.text.startswith(
        f'From our help centre, "Delivery: {TRACKING}":\n{passage.text}\n{passage.link}'
    )
    assert turn.posts[0].links == (passage.link,)
    assert entry(turn)["sources"][0]["digest"] == passage.digest


@pytest.mark.parametrize("pick", ["1", "the first one", None])
async def test_when_it_is_unsure_it_offers_titles_and_quotes_the_one_that_is_picked(shopper, pick):
    me = shopper()
    turn = await me.say("do you deliver to germany?")
    label = turn.posts[0].buttons[0].label
    assert (quoted(turn), label) == ([], "Delivery: Which countries do you ship to?")
    assert quoted(await (me.say(pick) if pick else me.press(turn, label))) == [
        "Which countries do you ship to?"
    ]


@pytest.mark.parametrize("answer", ["None of these", "none", "no"])
async def test_when_no_title_fits_it_offers_an_agent(shopper, answer):
    me = shopper()
    await me.say("do you deliver to germany?")
    assert "pass this to an agent?" in (await me.say(answer)).text
    assert (await me.say("yes")).opened_case


async def test_a_question_that_no_passage_fits_is_offered_an_agent(shopper):
    turn = await shopper(model=True).say("Who won the match?", reads("other"))
    assert (quoted(turn), summary(turn)["buttons"]) == ([], ["Yes", "No"])


@pytest.mark.parametrize("answer", [None, reads("other"), picks("a1")], ids=["local", "other", "article"])
async def test_a_question_that_the_book_decides_is_never_answered_from_an_article(shopper, answer):
    me = shopper(RETURNS, approved=True, model=bool(answer))
    turn = await me.say("Can I return my order?", *filter(None, [answer]))
    assert not quoted(turn)
    assert "90 days" not in turn.text


async def test_a_request_that_keywords_miss_is_offered_beside_the_titles(shopper):
    turn = await shopper().say("Can I send the wool sweater back?")
    assert not quoted(turn)
    assert {"Care: Washing wool", "A return"} <= {*summary(turn)["buttons"]}


async def test_a_passage_that_waits_for_approval_is_shown_to_nobody_and_no_other_takes_its_place(shopper):
    me = shopper(LOST, model=True)
    turn = await me.say("What if my parcel is lost?", picks("a1"))
    assert "articles" not in me.model.asked[0]
    assert not quoted(turn)
    assert not any("parcel" in each for each in summary(turn)["buttons"])


async def test_the_same_passage_is_quoted_once_it_is_approved(shopper):
    assert quoted(await shopper(LOST, approved=True).say("What if my parcel is lost?")) == [LOST.heading]


async def test_a_title_that_has_lost_its_approval_since_it_was_offered_is_not_quoted(shopper):
    turn = await shopper(LOST, approved=True).say("how do I track a lost parcel?")
    turn = await shopper(LOST).press(turn, LOST.heading)
    assert not quoted(turn)
    assert "agent" in turn.text


async def test_a_model_chooses_among_the_best_few_in_its_one_call(shopper):
    me = shopper(model=True)
    turn = await me.say("a question about my parcel", picks("a2"))
    assert (quoted(turn), len(turn.calls)) == ([turn.heard.context.passages["a2"].heading], 1)
    assert quoted(turn)[0] in me.model.asked[0]


async def test_a_handle_that_the_model_was_not_shown_is_dropped(shopper):
    turn = await shopper(model=True).say("Who won the match?", picks("a1"))
    assert (quoted(turn), turn.heard.reading.dropped) == ([], ("article: an unknown article",))


@pytest.mark.parametrize("question", [TRACKING, "do you deliver to germany?"])
async def test_an_offer_is_put_again_after_a_question_and_a_yes_still_takes_it(shopper, question):
    me = shopper()
    await me.say("I want to return ORD-1004")
    turn = await me.say(question)
    assert "help.example.com/delivery" in turn.text
    assert turn.conversation.state == "awaiting_confirmation"
    assert (await me.say("yes")).commitments


async def test_a_wrong_proof_is_not_taken_for_a_question_but_a_question_is(shopper):
    me = shopper()
    await me.say("I want to return ORD-2001")
    wrong = await me.say("Locker")
    assert (quoted(wrong), "found" in entry(wrong)) == ([], False)
    asked = await me.say(TRACKING)
    assert (quoted(asked), asked.conversation.state) == ([TRACKING], "awaiting_proof")


async def test_a_try_at_what_was_asked_for_is_not_taken_for_a_question(shopper):
    me = shopper()
    await me.say("I want to return my order")
    assert "help.example.com" not in (await me.say("invoice")).text


@pytest.mark.parametrize("more", ["I will sue you.", "I want to kill myself."])
async def test_an_alarm_is_not_taken_for_a_question(shopper, more):
    turn = await shopper().say(f"{TRACKING} {more}")
    assert (quoted(turn), turn.opened_case) == ([], True)


async def test_a_passage_is_said_again_when_they_ask(shopper):
    me = shopper()
    await me.say(TRACKING)
    assert quoted(await me.say("say that again")) == [TRACKING]


async def test_in_shadow_mode_a_passage_waits_for_an_agent_and_keeps_its_link(shopper):
    me = shopper(shadow=True)
    turn = await me.say(TRACKING)
    assert (turn.is_draft, me.heard) == (True, [])
    await me.agent("!send")
    (post,) = await me.store.deliver(me.person)
    assert (post.text, post.links) == (turn.posts[0].text, turn.posts[0].links)


async def test_a_long_passage_is_cut_at_a_sentence_and_links_to_the_rest(shopper):
    text = "Turn the dial, e.g. Left, by 2.5 notches. " * 60
    turn = await shopper(Passage("a.md", "Using the dial", "", "https://example.com/a", text)).say(
        "Using the dial"
    )
    assert turn.text.endswith("notches.\nThere is more in the article: https://example.com/a")
    assert len(turn.text) < MAX_QUOTED + 200


def test_a_cut_never_leaves_the_number_of_a_step_or_the_opening_of_a_list():
    assert excerpt(f"Begin here.\nThen do this:\n1. Wait {'long ' * MAX_QUOTED}") == "Begin here."
