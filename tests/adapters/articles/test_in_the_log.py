import shutil
from pathlib import Path

import pytest

from adapters.articles import read_articles
from adapters.articles.search import ArticleSearch
from adapters.redis.books import Books
from adapters.tools.audit.extracting import extract
from adapters.tools.audit.history import Query, Stored
from bot.desk.figures.period import Period
from bot.desk.figures.tally import Tally
from policy import load_book
from tests.customer import Customer, by_keywords


@pytest.fixture
async def me(memory):
    """With a company's own book, which is not a shipped one."""
    file = Path(shutil.copytree(load_book("shop").folder, "book"), "book.yaml")
    file.write_text(file.read_text("utf-8").replace("name: shop", "name: own"), "utf-8")
    book, passages = load_book(file), read_articles(file.parent / "articles")
    await Books(memory).put_in_force(book, for_terminal=False)
    return Customer(memory, book, local=by_keywords(book), articles=ArticleSearch(book, passages, passages))


async def test_a_conversation_with_articles_becomes_a_transcript_without_its_words(me):
    script = ["I forgot my password", "do you deliver to germany?", "the first one"]
    script += ["I want to return ORD-1002", "how to track my parcel?", "no"]
    script += ["I want to return ORD-2001", "Where are my invoices, Zofia?"]
    sources = [(await me.say(each)).said for each in script]
    assert sum(bool(each.passage) for said in sources for each in said) == 4
    result = await extract(me.database, None, Query(me.person), Path("t.yaml"))
    assert (result.failures, len(result.turns)) == ([], len(script))
    assert not any(each in Path("t.yaml").read_text("utf-8") for each in ("germany", "Zofia"))


@pytest.mark.parametrize(
    ("text", "resolved"), [("I forgot my password", 1), ("do you deliver to germany?", 0)]
)
async def test_a_quotation_resolves_a_conversation_and_titles_alone_do_not(me, text, resolved):
    await me.say(text)
    tally = Tally(Period())
    async for each in Stored(me.database).entries(Query()):
        tally.add(each)
    assert tally.figures(me.bot.book).conversations.resolved == resolved
