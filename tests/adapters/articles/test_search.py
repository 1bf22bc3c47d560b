import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from structlog.testing import capture_logs

from adapters.articles import read_articles
from adapters.articles.search import ArticleSearch, indexed
from adapters.book_reloader import BookReloader
from adapters.records.source import Source
from adapters.settings import Settings
from policy import load_book

SHOP = load_book("shop")
PASSAGES = read_articles(SHOP.folder / "articles")


class Counting:
    def __init__(self, embedder):
        self._embedder, self.texts = embedder, []

    def embed(self, texts):
        self.texts += texts
        return self._embedder.embed(texts)


@pytest.fixture
async def embedder(local_reader):
    return Counting(await (await local_reader(SHOP)).embedder())


def best(search, question):
    return [each.heading for each in search.search(question).passages[:1]]


async def test_meaning_finds_what_words_alone_do_not(embedder, tmp_path):
    both = ArticleSearch(
        SHOP, PASSAGES, PASSAGES, await indexed(SHOP, PASSAGES, embedder, tmp_path), embedder
    )
    assert best(both, "my boots are dirty") == ["Cleaning leather"]
    assert best(ArticleSearch(SHOP, PASSAGES, PASSAGES), "my boots are dirty") == []
    assert best(both, "Who won the match?") == []


def test_words_are_found_with_another_ending_or_a_slip():
    assert best(ArticleSearch(SHOP, PASSAGES, PASSAGES), "resetting pasword") == [
        "How do I reset my password?"
    ]


async def test_only_a_passage_that_has_changed_is_embedded_again(embedder, tmp_path):
    first = await indexed(SHOP, PASSAGES, embedder, tmp_path)
    embedder.texts.clear()
    again = await indexed(SHOP, PASSAGES, embedder, tmp_path)
    assert (again.vectors == first.vectors).all()
    edited = await indexed(SHOP, [*PASSAGES[:0:-1], replace(PASSAGES[0], text="New.")], embedder, tmp_path)
    assert (edited.vectors[0] == first.vectors[-1]).all()
    assert {each.heading for each in PASSAGES} & {*embedder.texts} == {PASSAGES[0].heading}


async def test_a_cache_that_is_damaged_or_cannot_be_written_stops_nothing(tmp_path):
    first = await indexed(SHOP, PASSAGES, None, tmp_path)
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:500])
    with capture_logs() as logs:
        for folder in (tmp_path, file):
            assert (
                await indexed(SHOP, PASSAGES, None, folder)
            ).words.terms.tolist() == first.words.terms.tolist()
    assert [each["event"] for each in logs] == ["cannot keep the articles' index"]


async def test_building_a_large_index_shows_its_progress(embedder, tmp_path):
    with capture_logs() as logs:
        await indexed(SHOP, [replace(PASSAGES[0], text=str(each)) for each in range(50)], embedder, tmp_path)
    assert [each["done"] for each in logs] == [20, 40, 50]


@pytest.mark.parametrize("name", ["articles/care.html", "articles/new.md", "approvals.yaml"])
def test_a_change_to_an_article_or_an_approval_reloads_the_book(name):
    folder = Path(shutil.copytree(SHOP.folder, "book"))
    reloader = BookReloader("book", Source(Settings(), print))
    assert not reloader.has_changed()
    (folder / name).write_text("# New")
    assert reloader.has_changed()
