"""A rule's `source`, and the file that it quotes."""

import textwrap
from pathlib import Path

import pytest

from adapters.tools.draft.prose import read_prose
from adapters.tools.draft.sources import changed_sources
from policy import BookError, InputError, load_book, parse_book
from tests.bikes import BOOK, POLICY, edited, saved


def changes(**files):
    return [*changed_sources(load_book(saved(**files)))]


def sentences(text, name="policy.md"):
    Path(name).write_text(text, "utf-8")
    return [each.text for each in read_prose(Path(name)).sentences]


@pytest.mark.parametrize(
    "policy",
    [
        POLICY,
        "\n\n".join(textwrap.fill(each, 11) for each in POLICY.split("\n\n")),
        edited(POLICY, "non-refundable", "non-\nrefundable"),
        POLICY.replace("\n", "\r\n"),
        POLICY.encode("utf-8-sig"),
        POLICY.encode("utf-16"),
        edited(POLICY, "it's", "it’s"),
        edited(POLICY, "3 days", "[3\xa0days](https://example.com)"),
        f"{POLICY}\nWe also sell bells.",
    ],
)
def test_a_source_that_is_only_laid_out_anew_has_not_changed(policy):
    assert changes(policy=policy) == []


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ("3 days", "13 days", "DEP-1"),
        ("3 days", "3.5 days", "DEP-1"),
        ("3 days", "3 working days", "DEP-1"),
        ("non-refundable", "refundable", "DEP-2"),
        ("After that, it's ours.", "<!-- After that, it's ours. -->", "DEP-1"),
        ("After that, it's ours.", "~~After that, it's ours.~~", "DEP-1"),
        ("in 5", "in 50", "PAY-1"),
    ],
)
def test_a_source_that_says_something_else_has_changed(old, new, rule):
    assert [each.rule for each in changes(policy=edited(POLICY, old, new))] == [rule]


def test_a_change_is_shown_at_the_quotes_line_with_what_the_file_now_says():
    [change] = changes(policy=edited(POLICY, "3 days", "2 days"))
    assert "within 3 days" in BOOK.splitlines()[change.line - 1]
    assert change.message.endswith('bring the bike back within 2 days of pick-up."')


def test_a_tick_that_becomes_a_cross_is_a_change():
    book, table = edited(BOOK, "an e-bike is non-refundable", "E-bike ❌"), f"{POLICY}\n| E-bike | ❌ |"
    assert changes(book=book, policy=table) == []
    assert changes(book=book, policy=table.replace("❌", "✅"))


def test_a_quote_is_not_found_inside_a_longer_word():
    assert changes(book=edited(BOOK, "an e-bike is non-refundable", "refundable"))


@pytest.mark.parametrize(
    "file", ["../policy.md", "/policy.md", r"..\policy.md", "C:/policy.md", "a/../../b", "."]
)
def test_a_source_outside_the_books_folder_does_not_load(file):
    with pytest.raises(BookError, match="no file in the book's folder"):
        parse_book(BOOK.replace("policy.md", file))


def test_a_source_in_a_folder_within_is_read_and_a_link_that_leads_out_is_not():
    folder = saved(book=BOOK.replace("policy.md", "terms/policy.md"))
    (folder / "terms").mkdir()
    assert "cannot be read" in next(changed_sources(load_book(folder))).message
    inside = (folder / "policy.md").rename(folder / "terms/policy.md")
    assert [*changed_sources(load_book(folder))] == []
    inside.symlink_to(inside.rename("elsewhere.md").resolve())
    assert "outside the book's folder" in next(changed_sources(load_book(folder))).message


def test_a_quote_needs_words():
    with pytest.raises(BookError, match="the quote has no words"):
        parse_book(edited(BOOK, "an e-bike is non-refundable", '"..."'))


def test_a_book_with_no_folder_loads_and_is_the_same_book():
    stored = parse_book(BOOK)
    assert ([*changed_sources(stored)], stored.digest) == ([], load_book(saved()).digest)


def test_sentences_end_where_a_reader_would_end_them():
    text = (
        "1. Bring ID, e.g. A passport. It costs $4.50! we open at 7 a.m. on weekdays. Fine.\n\n"
        '* "No dogs." No cats\n* No fish\n\n    An indented\n    line.\n\n'
        "| Bike | Days |\n|-|-|\n| Road | 3 |\n"
    )
    assert sentences(text) == [
        "1. Bring ID, e.g. A passport.",
        "It costs $4.50!",
        "we open at 7 a.m. on weekdays.",
        "Fine.",
        '"No dogs."',
        "No cats",
        "No fish",
        "An indented line.",
        "Bike: Road; Days: 3",
    ]


def test_a_page_loses_its_furniture_and_keeps_every_heading():
    page = "<nav>Home</nav><h2>Sale items</h2><h3>Returns</h3><p>None.</p><script>all = 'free'</script>"
    assert sentences(page, "policy.html") == ["None."]
    assert read_prose(Path("policy.html")).text == "# Sale items\n# Sale items: Returns\nNone."


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"%PDF", "save it as .md"),
        ("a.md", b"caf\xe9", "UTF-8"),
        ("a.md", b"# Terms", "no sentence"),
    ],
)
def test_a_policy_that_cannot_be_read_says_why(name, content, cause):
    Path(name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_prose(Path(name))
