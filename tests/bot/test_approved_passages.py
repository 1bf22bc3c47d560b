"""G12, from the files beside a book to what a customer is told."""

from pathlib import Path

import pytest

from adapters.articles.checking import approvals_beside
from adapters.articles.opening import open_articles, passages_beside
from adapters.cli.articles import approve, reject
from adapters.redis.books import Books
from adapters.tools.audit.history import Query, Stored
from adapters.tools.gaps import Gaps
from policy import load_book
from tests.customer import Customer, by_keywords

LOST = "What if my parcel is lost?", "We will give you a refund for a lost parcel."
TRACKING = "How do I track my parcel?", "Follow the link in our e-mail."


@pytest.fixture
def is_quoted(memory):
    Path("mine/articles").mkdir(parents=True)
    Path("mine/book.yaml").write_text(load_book("shop").source, "utf-8")
    Path("mine/articles/help.md").write_text("## {}\n{}\n## {}\n{}\n".format(*LOST, *TRACKING), "utf-8")

    async def ask(question, answer):
        book = load_book("mine")
        await Books(memory).keep(book)
        local = by_keywords(book)
        articles = await open_articles(book, passages_beside(book), local)
        ask.count += 1
        me = Customer(memory, book, local=local, articles=articles, name=f"customer{ask.count}")
        return answer in (await me.say(question)).text

    ask.count = 0
    return ask


def edit(file, old, new):
    Path(file).write_text(Path(file).read_text("utf-8").replace(old, new), "utf-8")


async def test_a_promise_is_quoted_only_once_it_is_approved(is_quoted):
    assert (await is_quoted(*LOST), await is_quoted(*TRACKING)) == (False, True)
    approve("mine", ["help.md"])
    assert await is_quoted(*LOST)


@pytest.mark.parametrize(
    ("file", "old", "new", "lapses"),
    [
        ("mine/book.yaml", "days(14)", "days(30)", True),
        ("mine/articles/help.md", "lost parcel.", "lost parcel. Always.", True),
        ("mine/book.yaml", "rules:", "# Reviewed in May.\nrules:", False),
    ],
)
async def test_it_is_no_longer_quoted_once_it_or_its_rule_has_changed(is_quoted, file, old, new, lapses):
    approve("mine", ["help.md"])
    edit(file, old, new)
    assert await is_quoted(*LOST) is not lapses


async def test_a_rejected_passage_is_not_quoted(is_quoted):
    reject("mine", [f"help.md#{TRACKING[0]}"])
    assert not await is_quoted(*TRACKING)


async def test_only_the_question_that_got_no_passage_is_a_gap(is_quoted, memory):
    await is_quoted(*TRACKING)
    await is_quoted(*LOST)
    book, stored = load_book("mine"), Stored(memory)
    gaps = Gaps(approvals_beside(book))
    for entry in await stored.with_words([each async for each in stored.entries(Query())]):
        gaps.add(entry, book)
    assert [(each.wants, each.examples) for each in gaps.found()] == [("approval", [LOST[0]])]
