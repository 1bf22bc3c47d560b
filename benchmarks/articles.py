"""Measures the answers from articles, with no chat model: `python -m benchmarks.articles [BOOK]`.

The search's weights were chosen on the odd lines of the questions, and the even lines were held out.
"""

import argparse
import asyncio
import json
import random
import statistics
import sys
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from adapters.articles import read_articles
from adapters.articles.approvals import quotable
from adapters.articles.search import ArticleSearch, indexed
from adapters.models.local import LocalReader
from adapters.records import open_records
from adapters.redis.database import memory_database
from adapters.redis.memory import RedisMemory
from adapters.settings import Settings
from bot.conversation import Conversation
from bot.messages import Message
from bot.turn import Bot
from guard.passage import Passage
from policy import Book, load_book

MANY = 5000


def lines_of(path: Path) -> list[dict[str, str]]:
    return [*map(json.loads, path.read_text().splitlines())]


async def shown(bot: Bot, search: ArticleSearch, text: str) -> tuple[str | None, list[str]]:
    """The heading that a new customer is quoted, and those that they are quoted or offered."""
    turn = await bot.answer(Conversation(), Message("1", "terminal:me", text, datetime.now(UTC)))
    quoted = [each.passage.heading for each in turn.said if each.passage]
    question = turn.conversation.agenda.question
    offered = (search.passage(str(each.value)) for each in (question.options if question else ()))
    return next(iter(quoted), None), [*quoted, *(each.heading for each in offered if each)]


async def accuracy(book: Book, data: Path, model: str | None, cache: Path) -> None:
    passages, local = read_articles(data / "faq/articles"), LocalReader(book, model)
    embedder = await local.embedder()
    if model and not embedder:
        sys.exit(f"{model} could not be loaded")
    index = await indexed(book, passages, embedder, cache)
    allowed = quotable(book, passages)
    questions = lines_of(data / "faq/questions.jsonl")
    print(f"\n{'Words and meaning' if model else 'Words alone'}, beside the book {book.name}")
    for name, approved in (("all approved", passages), (f"{len(allowed)} need no approval", allowed)):
        search = ArticleSearch(book, passages, approved, index, embedder)
        async with memory_database() as database:
            bot = Bot(book, open_records(book), RedisMemory(database), local, articles=search)
            print(f"  {len(passages)} passages, {name}")
            for half, asked in (("tuned on", questions[::2]), ("held out", questions[1::2])):
                counts = Counter[str]()
                for each in asked:
                    heading = " ".join(each["heading"].split())
                    quoted, titles = await shown(bot, search, each["text"])
                    counts["quoted the right one"] += quoted == heading
                    counts["another"] += quoted not in (None, heading)
                    counts["among three"] += heading in titles
                print(f"    {half}: " + ", ".join(f"{what} {n}/{len(asked)}" for what, n in counts.items()))
            others = lines_of(data / "utterances/utterances.jsonl")
            outside = [each for each in others if each["topic"] == "out_of_scope"]
            for kind, messages in (("out of scope", outside), ("all messages to other bots", others)):
                replies = [await shown(bot, search, each["text"]) for each in messages]
                quotes, menus = sum(bool(q) for q, _ in replies), sum(bool(t and not q) for q, t in replies)
                print(f"    {kind}: quoted {quotes}/{len(messages)}, titles for {menus}")


def multiplied(passages: Sequence[Passage]) -> list[Passage]:
    """Each is a real one with its words in another order."""
    dice, many = random.Random(0), []
    for number in range(MANY):
        words = (each := passages[number % len(passages)]).text.split()
        dice.shuffle(words)
        many.append(replace(each, heading=f"{each.heading} {number}", text=" ".join(words)))
    return many


async def speed(book: Book, data: Path, model: str, cache: Path) -> None:
    passages = multiplied(read_articles(data / "faq/articles"))
    embedder = await LocalReader(book, model).embedder()
    edited = [replace(passages[0], text="Edited."), *passages[1:]]
    print(f"\n{MANY:,} passages")
    for name, given in (("first index", passages), ("one edited", edited), ("unchanged", passages)):
        started = time.perf_counter()
        index = await indexed(book, given, embedder, cache)
        print(f"  {name}: {time.perf_counter() - started:.2f} s")
    started = time.perf_counter()
    search = ArticleSearch(book, passages, quotable(book, passages), index, embedder)
    print(f"  finding those that need approval: {time.perf_counter() - started:.2f} s")
    times = []
    for each in lines_of(data / "faq/questions.jsonl"):
        started = time.perf_counter()
        search.search(each["text"])
        times.append(1000 * (time.perf_counter() - started))
    median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"  a search: median {median:.1f} ms, p95 {p95:.1f} ms")


async def main(data: Path, book: Book, *, with_speed: bool) -> None:
    model = Settings().owed_local_model
    with TemporaryDirectory() as cache:
        await accuracy(book, data, model, Path(cache))
        await accuracy(book, data, None, Path(cache))
        if with_speed:
            await speed(book, data, model, Path(cache))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", nargs="?", default="shop")
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[2] / "shared/data")
    parser.add_argument("--quick", action="store_true", help=f"leave out the {MANY:,} passages")
    given = parser.parse_args()
    if not (given.data / "faq").is_dir():
        sys.exit(
            f"{given.data / 'faq'} is absent. The data is not part of Owed; name its folder with --data."
        )
    asyncio.run(main(given.data, load_book(given.book), with_speed=not given.quick))
