import pytest

from adapters.articles import read_articles
from adapters.articles.folder import MAX_BYTES
from policy.mistakes import InputError

MARKDOWN = """---
title: Delivery
url: https://help.example.com/delivery
---
We ship **every** weekday.

## How long does it take?

| Country | Days |
|---|---|
| Poland | 3 |

## Tracking {#track}

1. Open [your orders](/orders).
2. Press `Track`.
"""

PAGE = """<!doctype html><title>Care | Help</title><link rel="canonical" href="https://help.example.com/care">
<header>Shop</header><nav><h2>Menu</h2>Home</nav>
<main><div class="breadcrumbs">Home / Care</div><h1>Care</h1>
<h2 id="wash">Washing</h2><p>Wash <b>cold</b>.<script>track()</script><ul><li><p>No bleach</ul>
<details><summary>Can I iron it?</summary>On low.</details><aside>Wool shrinks.</aside>
<dl><dt>Does it fade?<dd>Slowly.</dl><p hidden>Internal note</p>
<div class="article-votes">Was this helpful?</div></main><footer>All rights reserved</footer>"""


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_articles(tmp_path)

    return read


def test_markdown_is_cut_at_its_headings_into_plain_text(read):
    link = "https://help.example.com/delivery"
    assert [(each.heading, each.link, each.text, each.line) for each in read("a.md", MARKDOWN)] == [
        ("Delivery", link, "We ship every weekday.", None),
        ("How long does it take?", f"{link}#how-long-does-it-take", "Country: Poland; Days: 3", 7),
        ("Tracking", f"{link}#track", "1. Open your orders.\n2. Press Track.", 13),
    ]


def test_a_page_is_read_without_what_stands_around_the_article(read):
    assert [(each.title, each.heading, each.link, each.text) for each in read("a.html", PAGE)] == [
        ("Care", "Washing", "https://help.example.com/care#wash", "Wash cold.\n• No bleach\nWool shrinks."),
        ("Care", "Can I iron it?", "https://help.example.com/care", "On low."),
        ("Care", "Does it fade?", "https://help.example.com/care", "Slowly."),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(("name", "text"), [("a.md", MARKDOWN), ("a.html", PAGE)], ids=["markdown", "html"])
def test_a_file_saved_on_windows_has_the_same_passages(read, name, text, encoding):
    assert read(name, text.replace("\n", "\r\n").encode(encoding)) == read(name, text)


def test_a_cell_that_spans_rows_keeps_the_others_under_their_names(read):
    table = "<table><tr><th>Zone<th>Way<tr><td rowspan=2>EU<td>Post<tr><td>Courier</table>"
    assert read("a.html", table)[0].text == "Zone: EU; Way: Post\nZone: EU; Way: Courier"


@pytest.mark.parametrize("link", ["javascript:alert(1)", "/delivery", "ftp://example.com/a", "http://["])
def test_only_a_web_address_is_a_link(read, link):
    assert read("a.md", f"---\nurl: '{link}'\n---\n# A\nText")[0].link is None


@pytest.mark.parametrize("matter", ["---\ndraft: true\n---", "+++\ndraft = true\n+++"])
def test_a_draft_is_left_out(read, matter):
    assert read("a.md", f"{matter}\n# A\nText") == ()


def test_the_digest_follows_the_text_and_not_its_place(read):
    first, moved, edited = (read("a.md", text)[0] for text in ("# A\nOne", "\n\n# A\nOne", "# A\nTwo"))
    assert first.digest == moved.digest != edited.digest


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"caf\xe9", "not UTF-8"),
        (b"---\ntitle: [\n---\n", "front matter"),
        (b"a" * (MAX_BYTES + 1), "at most 2 MB"),
        (b"<div>" * 3000 + b"a", "cannot be read"),
    ],
    ids=["encoding", "front matter", "size", "depth"],
)
def test_a_file_that_cannot_be_used_is_named(read, content, reason):
    with pytest.raises(InputError, match=rf"a\.md: .*{reason}"):
        read("a.md", content)


def test_an_empty_file_and_a_missing_folder_have_no_passages(read, tmp_path):
    assert read("a.html", "") == read_articles(tmp_path / "none") == ()


def test_pasted_spaces_and_accents_change_nothing(read):
    assert read("a.md", "##\xa0Cafe\u0301\nText") == read("a.md", "## Café\nText")


def test_a_subheading_that_says_little_is_named_with_the_one_above(read):
    passages = read("a.md", "# App\n## On iOS\n### Steps\nOne\n## On Android\n### Steps\nTwo")
    assert [each.heading for each in passages] == ["On iOS: Steps", "On Android: Steps"]


def test_a_themes_byline_and_sidebar_are_left_out(tmp_path):
    (tmp_path / "bags.html").write_text(
        '<main><aside class="article-sidebar"><h3>In this section</h3>Refunds</aside>'
        "<article><header><h1>Bags</h1>"
        '<div class="article-author">Sam, 2 years ago</div></header><p>One each.</p></article></main>'
    )
    assert [(each.heading, each.text) for each in read_articles(tmp_path)] == [("Bags", "One each.")]


def test_a_site_builders_frames_are_taken_off_their_text(tmp_path):
    (tmp_path / "links.md").write_text(
        "# Links\n{{< note >}}They expire.{{< /note >}}\n\n:::tip[Look]\n\nIn your spam.\n:::\n"
    )
    assert [each.text for each in read_articles(tmp_path)] == ["They expire.\nLook\nIn your spam."]
