import csv
import io
from datetime import timedelta
from pathlib import Path

import pytest
import yaml

from adapters.records import open_records
from adapters.redis.books import Books
from adapters.redis.codec import pack
from adapters.tools.audit.deriving import Tally, appeal, differences
from adapters.tools.audit.disguise import Disguise
from adapters.tools.audit.exporting import archive, write_csv
from adapters.tools.audit.extracting import extract
from adapters.tools.audit.history import Archive, Query, Stored
from adapters.tools.gaps import Gaps
from policy import InputError, load_book, parse_book
from tests.bot.test_model_wording import GOOD, OWED, worded, writes
from tests.customer import AIRLINE, NOW, Customer, airline_with, everything_in, reads, samples_with

ALL = Query()


@pytest.fixture
async def log(database):
    await Books(database).keep(AIRLINE)
    me = Customer(database)
    await me.say("=1+1; refund MOF240, says Ada", reads("refund"))
    me.now += timedelta(days=2)
    await me.say("refund RFD512", reads("refund"))
    await me.say("yes")
    await Customer(database, name="someone-else").say("refund OTH900 for Eve", reads("refund", after=["fly"]))
    return Stored(database)


async def listed(history, query=ALL):
    return [each async for each in history.entries(query)]


async def differing(history, book=None):
    tally = Tally()
    return [
        (row["record"], row["difference"]) async for row in differences(history, ALL, book, tally)
    ], tally.derived


@pytest.mark.parametrize(
    ("query", "count"),
    [
        (Query(conversation="terminal:me"), 3),
        (Query(record="rfd512"), 2),
        (Query(rule="ref-4"), 3),
        (Query(since=NOW + timedelta(days=1)), 2),
        (Query(rule="REF-4", until=NOW + timedelta(days=2)), 2),
    ],
)
async def test_decisions_are_found_by_conversation_record_rule_and_date(log, query, count):
    assert len(await listed(log, query)) == count


async def test_an_explanation_has_the_rule_as_it_was_the_facts_and_the_time(log):
    (entry,) = await log.with_words((await listed(log))[:1])
    text = "\n".join(appeal(entry, await log.book(entry["book"])))
    for part in (
        "2026-12-10T10:00:00-05:00",
        "version 2026.12",
        AIRLINE.digest,
        "flown=yes",
        "when: flown",
        "it is the same",
    ):
        assert part in text


async def test_deriving_again_finds_a_tampered_entry_and_what_a_new_book_would_change(log, database):
    assert await differing(log) == ([], 4)
    stricter = airline_with("when: unused_refundable\n", "when: unused_refundable and price < money(400)\n")
    assert [record for record, _ in (await differing(log, stricter))[0]] == ["RFD512", "RFD512", "OTH900"]
    entry = (await listed(log))[0]
    entry["decisions"][0]["verdict"] = "owed"
    await database.redis.xadd(database.key("log"), {"entry": pack(entry)})
    assert await differing(log) == ([("MOF240", "verdict owed -> refused")], 5)


async def test_a_customers_words_are_no_formula_in_csv_and_are_there_only_if_asked_for(log):
    async def rows(with_words):
        await write_csv(log, log.entries(ALL), text := io.StringIO(), with_words=with_words)
        return list(csv.DictReader(io.StringIO(text.getvalue())))

    assert (await rows(True))[0]["words"] == "'=1+1; refund MOF240, says Ada"
    assert [(row["verdict"], "words" in row) for row in await rows(False)][:2] == [
        ("refused", False),
        ("owed", False),
    ]


async def test_an_archive_takes_old_entries_with_their_book_and_leaves_those_in_use(log, database):
    before = await listed(log)
    assert await archive(log, NOW + timedelta(days=1), Path("old.jsonl")) == (1, 1)
    old = Archive(Path("old.jsonl"))
    assert (await listed(old), await listed(log)) == (before[3:], before[:3])
    assert (await differing(old), "Eve" in await everything_in(database)) == (([], 1), False)
    with pytest.raises(InputError, match="nothing was archived"):
        await archive(log, NOW + timedelta(days=9), Path("old.jsonl"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("whatever your fare", "on any fare", "1: this book has been altered"),
        ("name: airline", "name: [airline", r"1: its book:\d+: not valid YAML"),
        ('{"v":1,"id"', '{"v":2,"id"', "2: it has format 2, and this release reads 1"),
        ('{"v":1,"id"', '{"v":"1","id"', "2: this is not a line"),
        ('"conversation":"terminal:someone-else"', '"conversation":""', "2: this is not a line"),
        ('+00:00","conversation"', '","conversation"', "2: this is not a line"),
        ('"inputs":', '"input":', "2: this is not a line"),
    ],
)
async def test_an_archive_that_has_been_edited_is_refused_at_its_line(log, old, new, message):
    await archive(log, NOW + timedelta(days=1), path := Path("old.jsonl"))
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=f"^old.jsonl:{message}"):
        await differing(Archive(path))


async def test_a_book_that_has_been_edited_in_redis_is_refused(log, database):
    edited = pack({"source": AIRLINE.source.replace("whatever your fare", "on any fare")})
    await database.redis.set(database.key("book", AIRLINE.digest), edited)
    with pytest.raises(InputError, match="has been altered in Redis"):
        await differing(log)


async def test_a_case_whose_earlier_entries_were_archived_can_be_shown(database):
    await Books(database).keep(AIRLINE)
    me = Customer(database)
    await me.say("hello")
    await archive(Stored(database), NOW + timedelta(days=1), Path("old.jsonl"))
    await me.say("agent")
    assert [each.get("summary") for each in await me.store.cases.entries("case:1")] == [
        "An entry has been archived.",
        None,
    ]


async def test_erasing_a_person_leaves_their_decisions_and_the_words_of_others(log, database):
    me = Customer(database)
    await me.say("agent")
    await me.agent("Have a voucher, Ada.")
    assert (await log.log.erase("terminal:me"), await log.log.erase("terminal:you")) == ((5, []), None)
    kept = await everything_in(database)
    assert ("Ada" in kept, "Eve" in kept, (await differing(log))[1]) == (False, True, 4)


@pytest.mark.parametrize("with_words", [False, True])
async def test_a_case_becomes_a_transcript_that_replays_with_nothing_personal(database, with_words):
    await Books(database).keep(AIRLINE)
    first = Customer(database, records=samples_with("CXL777", owners=["terminal:a"]), name="a")
    await first.say("refund CXL777", reads("refund"))
    await first.say("yes")
    me = worded(
        database, writes(OWED, ("Your refund is approved.", "REF-1")), GOOD, records=samples_with("RFD512")
    )
    await me.say("I am Ada Tremblay (ada@mail.test, +1 416 555 0199). Refund rfd512", reads("refund"))
    me.now += timedelta(hours=1)
    me.records.by_reference["RFD512"] |= {"price": "400.00"}
    offer = await me.say("yes")
    await me.press(offer, "Yes")
    await me.say("and CXL777?")
    await me.say("refund OTH900", reads("refund", after=["fly"]))
    me.author.answers.append(None)
    await me.say("Nowak")
    await me.say("agent")
    await me.agent("Hello Ada, this is Zofia.", name="Zofia")
    await me.agent("!grant refund 5 record=MOF240", name="Zofia")
    await me.agent("!void", (await me.ledger("RFD512"))[0].number, name="Zofia")

    result = await extract(database, "1", ALL, Path("case.yaml"), with_words=with_words)
    text = Path("case.yaml").read_text("utf-8")
    assert (result.failures, len(result.turns)) == ([], 11)
    assert ("customer: I am " in text, "this is" in text) == (with_words, with_words)
    for private in (
        "Ada",
        "Tremblay",
        "mail.test",
        "0199",
        "RFD512",
        "rfd512",
        "OTH900",
        "CXL777",
        "Nowak",
        "Zofia",
    ):
        assert private not in text
    assert ("Your refund is approved." in text, "400.00" in text, "status: requested" in text) == (
        True,
        True,
        True,
    )


@pytest.mark.parametrize(
    ("book", "script"),
    [
        ("airline", [("my zebra ate ticket rfd 512", "refund"), "yep go ahead", "any news yet"]),
        ("airline", [("zebra refund", "refund"), "ive lost it", "oops its RFD512", "yeah?", "#1", "cheers"]),
        ("airline", ["hiya", ("zebra", None), "1)", "MOF240", "how come", "nvm", "🦓", "gimme a human"]),
        ("airline", ["", "zebra " * 700, ("zebra RFD512", "refund"), "nah", "r u a robot"]),
        ("shop", ["siema", ("zebra: oddaję ORD-1001", "return"), "czemu", "dzieki"]),
        ("subscription", [("zebra credit for november", "service_credit"), "yup"]),
        ("subscription", [("zebra credit", "service_credit"), "zebra, it was in november", "yup"]),
    ],
)
async def test_a_transcript_has_none_of_the_customers_words_and_replays_the_same(memory, book, script):
    await Books(memory).keep(book := load_book(book))
    me, typed = Customer(memory, book), []
    for step in script:
        text, request = (step, None) if isinstance(step, str) else step
        is_read = not isinstance(step, str) or text.startswith("gimme")
        await me.say(text, *[reads(*filter(None, [request]))] * is_read)
        typed += [text]
    result = await extract(memory, None, Query(me.person), Path("t.yaml"))
    assert (result.failures, len(result.turns)) == ([], len(script))
    assert not {cue.text for cue in result.transcript.cues} & set(filter(None, typed))
    assert "zebra" not in Path("t.yaml").read_text("utf-8")


async def test_an_agents_held_reply_is_held_in_the_transcript_without_its_words(memory):
    await Books(memory).keep(AIRLINE)
    me = Customer(memory)
    await me.say("agent")
    await me.agent("Sorry about the zebra.")
    await me.say("my zebra was on MOF240")
    assert (await me.agent("I will refund you for the zebra."))["held"]
    await me.agent("!send")
    result = await extract(memory, "1", ALL, Path("t.yaml"))
    assert (result.failures, [played.refusal for played, _ in result.turns]) == ([], [""] * 6)
    assert "zebra" not in Path("t.yaml").read_text("utf-8")


async def test_a_gaps_example_has_no_name_or_address_to_be_copied_into_the_book(memory):
    await Books(memory).keep(AIRLINE)
    await Customer(memory).say("Can Ada bring a zebra? ada@mail.test, 416 555 0199", reads("other"))
    gaps, stored = Gaps(least=1), Stored(memory)
    gaps.add((await stored.with_words(await listed(stored)))[0], AIRLINE)
    (gap,) = gaps.found()
    assert gap.examples == ["Can [name] bring a zebra? [email], [phone]"]
    assert gap.what == 'The book is silent on "zebra"'


async def test_a_transcript_brings_a_book_that_is_not_at_hand_and_hides_the_names_of_items(memory):
    book = parse_book(load_book("subscription").source + "\n")
    await Books(memory).keep(book)
    me = Customer(memory, book, open_records(load_book("subscription")))
    await me.say("a credit for november", reads("service_credit"))
    await me.say("yes")
    result = await extract(memory, None, Query(me.person), Path("t.yaml"))
    assert (result.failures, result.transcript.book.digest) == ([], book.digest)
    assert "november" not in Path("t.yaml").read_text("utf-8").lower()


@pytest.mark.parametrize(
    ("text", "disguised"),
    [
        ("my name is ada byrne and I flew", "my name is Example and I flew"),
        ("send it to 12 Elm Street, M5V 2T6", "send it to [address], [code]"),
        ("Can I fly on 2026-12-24 for 412.50?", "Can I fly on 2026-12-24 for 412.50?"),
        ("ask @ben or see www.me.test/x", "ask @someone or see https://example.com"),
    ],
)
def test_personal_details_are_replaced_and_the_question_is_left(text, disguised):
    assert Disguise(AIRLINE).text(text) == disguised


async def test_gaps_are_grouped_most_frequent_first_each_with_its_fix(memory):
    book = airline_with("when: flown\n", "when: flown and price < money(1)\n")
    await Books(memory).keep(book)
    me = worded(memory, *[writes(OWED, ("Your refund is approved.", "REF-1"))] * 2, book=book)
    for text in ("Can I bring my bag?", "what do bags cost", "my bag is lost", "Are pets allowed?"):
        await me.say(text, reads("other"))
    for _ in range(2):
        await me.say("refund RFD512", reads("refund"))
    await me.say("no")
    await me.say("gimme my dough", reads())
    await me.say("1")
    await me.say("I want my money back", reads("other"))
    await me.say("refund MOF240", reads("refund"))

    gaps, stored = Gaps(), Stored(memory)
    for entry in await stored.with_words(await listed(stored)):
        gaps.add(entry, book)
    found = gaps.found()
    assert [(gap.count, gap.fix) for gap in found[:3]] == [
        (3, "extend the book"),
        (2, "tighten the wording prompt"),
        (2, "add an example"),
    ]
    assert (found[0].what, found[2].examples) == (
        'The book is silent on "bag"',
        ["gimme my dough", "I want my money back"],
    )
    statements, requests = found[0].how.removeprefix("statements:").split("\nrequests:")
    assert "bag" in airline_with("\nrequests:", f"\nstatements:{statements}\nrequests:{requests}").requests
    assert any("when: fare ==" in gap.how and "and flown" in gap.how for gap in found)


async def test_a_transcript_has_the_facts_as_the_source_showed_them_and_holds_what_was_held(memory):
    book = load_book("carrier")
    await Books(memory).keep(book)
    me = Customer(memory, book, name="guest", accepted=frozenset({"proof_alone"}))
    await me.say(
        "downgrade ECO2PX", reads("change_cabin", say={"new_cabin": "basic_economy", "scope": "all"})
    )
    await me.say("Okafor")
    await me.agent("!done", (await me.say("yes")).commitments[0].number)
    await me.say("now cancel it", reads("cancel", say={"reason": "health"}))
    held = (await me.say("yes")).commitments[0].number
    me.records.by_reference["ECO2PX"]["segments"][0]["status"] = "landed"
    for verb in ("!verify", "!approve", "!done"):
        await me.agent(verb, held)
    result = await extract(memory, None, ALL, Path("out.yaml"), with_words=False)
    changes = [
        each["records"] for each in yaml.safe_load(Path("out.yaml").read_text())["turns"] if "records" in each
    ]
    assert (result.failures, [facts["cabin"] for each in changes for facts in each.values()]) == (
        [],
        ["economy"],
    )
