import shutil
import subprocess
from dataclasses import replace

import pytest
from structlog.testing import capture_logs

from adapters.articles.approvals import FILE, quotable, read_rulings, write_rulings
from guard.passage import Passage
from guard.promises.approval import Ruling, approvals_of, fingerprints, text_digest, with_rulings
from policy import InputError, load_book


def passage(text, heading="Help", title="", file="help.md"):
    return Passage(file, heading, title, None, text)


REFUND = passage("A refundable fare can be refunded before you fly.", "Refunds")
HOW_TO = passage("Open Settings and choose a new password.", "Passwords")
OTHER_HOW_TO = passage("Print your boarding pass at a kiosk.", "Kiosks", file="airport.md")


@pytest.fixture
def book_of(tmp_path):
    def copy(name, old="", new=""):
        source = load_book(name).source
        assert old in source
        (tmp_path / "book.yaml").write_text(source.replace(old, new, 1), "utf-8")
        return load_book(str(tmp_path))

    return copy


def ruling(book, on, state="approved"):
    acts = fingerprints(book, approvals_of(book, [on], [])[0].topics)
    at, text = "2026-12-01T09:00:00+00:00", text_digest(on) if state == "rejected" else ""
    return Ruling(on.file, on.heading, state, "Ana", at, on.digest, acts, text=text)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("airline", "Tickets are non-refundable."),
        ("airline", "We will give your money straight back."),
        ("airline", "Bereavement rates can be claimed later."),
        ("airline", "Your hotel is on us."),
        ("airline", "Show this page for a free drink."),
        ("airline", "We’ll replace a broken suitcase."),
        ("airline", "Late? Have €20."),
        ("airline", "You can have a re\u200bfund."),
        ("airline", "You can have a ＲＥＦＵＮＤ."),
        ("airline", "Wir erstatten den Preis."),
        ("airline", "Correcting it won't cost you a thing."),
        ("airline", "A stroller gets swapped for a brand-new one."),
        ("airline", "Oversleep, and your booking stands."),
        ("shop", "Sleep on it. We collect it."),
        ("shop", "Your order is yours to try for 100 nights."),
        ("shop", "Send the shoes back whenever you like."),
        ("shop", "Items can be returned to any store."),
        ("shop", "Zwrotu można dokonać w ciągu 60 dni."),
        ("shop", "Dostaniesz zniżkę na następne zakupy."),
        ("permit", "Visitors get permits too."),
        ("retail", "Cancellations are possible after dispatch."),
        ("carrier", "Flights can always be changed."),
        ("carrier", "You can correct your name online."),
        ("carrier", "Insurance can be added later."),
    ],
)
def test_a_passage_on_an_act_or_with_a_promise_waits_for_approval(book_of, name, text):
    assert quotable(book_of(name), [passage(text), HOW_TO]) == (HOW_TO,)


@pytest.mark.parametrize("where", ["heading", "title"])
def test_so_does_one_whose_heading_or_title_is(book_of, where):
    assert quotable(book_of("airline"), [passage("Yes, always.", **{where: "Can I get a refund?"})]) == ()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("airline", "Enter your credit card's number. Feel free to ask us."),
        ("shop", "Stay at home, and return to work once you are fever-free."),
        ("shop", "Hasło zmienisz w ustawieniach konta."),
        ("airline", "If you oversleep, take the second dose within two hours."),
        ("shop", "We are open from 9 to 5. Your order number is in our e-mail."),
        ("permit", "Dogs are not permitted in the office."),
        ("carrier", "Your name is at the top of the page. The cabin is cleaned daily."),
        ("retail", "Charge the battery, then press Return."),
    ],
)
def test_everyday_uses_of_those_words_need_none(book_of, name, text):
    assert quotable(book_of(name), [passage(text)]) == (passage(text),)


def test_an_approval_follows_a_passage_that_moves_and_lapses_when_it_changes(book_of):
    book = book_of("airline")
    write_rulings(book, [ruling(book, REFUND)])
    moved = replace(REFUND, file="fares.md", line=9)
    assert quotable(book, [moved]) == (moved,)
    for change in ({"text": "Any fare can be refunded."}, {"title": "Now"}, {"link": "https://a.test"}):
        assert quotable(book, [replace(REFUND, **change)]) == ()


NEW_RULE = "rules:\n  - {id: NEW-1, title: New, when: boarded, notice: %s, text: Ask the crew.}\n"


@pytest.mark.parametrize(
    ("name", "old", "new", "lapses"),
    [
        ("airline", "when: flown\n", "when: flown and boarded\n", True),
        ("airline", "Once a trip has been flown", "After a trip", True),
        ("airline", 'fare == "refundable" and not flown and not missed', 'fare == "refundable"', True),
        ("airline", "[refundable, nonrefundable]", "[refundable, nonrefundable, basic]", True),
        ("airline", "sets: {boarded: false, missed: true}", "sets: {missed: true}", True),
        ("airline", "  - boarded or not flown\n", "", True),
        ("airline", "currency: CAD", "currency: USD", True),
        ("airline", "rules:\n", NEW_RULE % "refund", True),
        ("subscription", "days(14)", "days(7)", True),
        ("airline", "rules:\n", NEW_RULE % "bereavement_fare", False),
        ("airline", "rules:\n", "# Reviewed in May.\n\nrules:\n", False),
        ("airline", "when: flown\n", "when: (flown)   # as agreed\n", False),
        ("airline", 'version: "2026.12"', 'version: "2027.1"', False),
        ("airline", "Can I have my money back?", "Money back, please", False),
        ("subscription", "{below: 99, value: 25}", "{below: 99, value: 30}", False),
        ("subscription", "2026-11-26, ", "", False),
    ],
)
def test_an_approval_lapses_with_what_decides_its_act_and_nothing_else(book_of, name, old, new, lapses):
    book = book_of(name)
    write_rulings(book, [ruling(book, REFUND)])
    assert quotable(book_of(name), [REFUND]) == (REFUND,)
    assert quotable(book_of(name, old, new), [REFUND]) == (() if lapses else (REFUND,))


def test_a_rejection_outlasts_an_edit_a_move_and_an_approval_that_a_merge_left(book_of):
    book = book_of("airline")
    write_rulings(
        book, [ruling(book, HOW_TO, "rejected"), ruling(book, REFUND), ruling(book, REFUND, "rejected")]
    )
    for each in (HOW_TO, REFUND, replace(HOW_TO, text="Open Settings."), replace(HOW_TO, file="a.md")):
        assert quotable(book, [each, OTHER_HOW_TO]) == (OTHER_HOW_TO,)


def test_an_approved_promise_that_names_no_act_lapses_with_any_rule(book_of):
    book, promise = book_of("subscription"), passage("We guarantee that you can walk away within 14 days.")
    assert approvals_of(book, [promise], [])[0].topics.acts == ()
    write_rulings(book, [ruling(book, promise)])
    assert quotable(book_of("subscription", "rules:\n", "# Reviewed.\nrules:\n"), [promise]) == (promise,)
    assert quotable(book_of("subscription", "days(14)", "days(7)"), [promise]) == ()


@pytest.mark.parametrize(
    "change",
    [
        {"heading": "passwords?", "text": "Open Settings."},
        {"heading": "Signing in", "text": "Open settings, and choose a new password"},
        {"heading": "Signing in", "file": "moved.md"},
        {"text": "Open Settings.", "file": "moved.md"},
    ],
)
def test_a_rejection_holds_while_the_heading_or_the_text_is_much_the_same(book_of, change):
    book = book_of("airline")
    write_rulings(book, [ruling(book, HOW_TO, "rejected")])
    approvals = approvals_of(book, [replace(HOW_TO, **change), OTHER_HOW_TO], read_rulings(book))
    assert [each.state for each in approvals] == ["rejected", "plain"]


def test_a_rejection_that_has_lost_its_passage_keeps_its_file_waiting_until_each_is_ruled_on(book_of):
    book = book_of("airline")
    rewritten, neighbour = passage("Open Settings.", "Signing in"), passage("Tap the moon.", "Dark mode")
    passages, rulings = [rewritten, neighbour, OTHER_HOW_TO], [ruling(book, HOW_TO, "rejected")]
    assert [each.state for each in approvals_of(book, passages, rulings)] == ["waiting", "waiting", "plain"]
    rulings = with_rulings(rulings, [ruling(book, neighbour)], passages)
    assert [each.is_quotable for each in approvals_of(book, passages, rulings)] == [False, True, True]
    rulings = with_rulings(rulings, [ruling(book, rewritten)], passages)
    assert rulings == [ruling(book, neighbour), ruling(book, rewritten)]


def test_a_file_from_windows_is_read_and_keeps_its_line_ends(book_of, tmp_path):
    book, file = book_of("airline"), tmp_path / FILE
    odd = replace(REFUND, heading="No: #1 'żółć' 007")
    write_rulings(book, [ruling(book, odd)])
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert read_rulings(book) == [ruling(book, odd)]
    write_rulings(book, read_rulings(book))
    assert file.read_bytes().count(b"\n") == file.read_bytes().count(b"\r\n")


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("- file", "<<<<<<< HEAD\n- file", ":3: a merge is unfinished"),
        ("state: approved", "state: [approved", "not valid YAML"),
        ("state: approved", "state: aproved", '"state" in this entry'),
        ("state: approved", "state: rejected\n  state: approved", '"state" is given twice'),
        ("by:", "bye:", 'unknown key "bye"'),
    ],
)
def test_a_broken_file_approves_nothing_and_undoes_no_rejection(book_of, tmp_path, old, new, error):
    book, file = book_of("airline"), tmp_path / FILE
    write_rulings(book, [ruling(book, REFUND), ruling(book, HOW_TO, "rejected")])
    file.write_text(file.read_text("utf-8").replace(old, new, 1), "utf-8")
    with pytest.raises(InputError, match=error):
        read_rulings(book)
    with capture_logs() as logs:
        assert quotable(book, [REFUND, HOW_TO, OTHER_HOW_TO]) == (OTHER_HOW_TO,)
    assert error in logs[0]["error"]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_merges_rulings_on_neighbouring_passages(book_of, tmp_path):
    book = book_of("airline")
    first, second = ruling(book, HOW_TO), ruling(book, REFUND)
    no_first, no_second = (replace(each, state="rejected", by="Ben") for each in (first, second))
    for name, rulings in {
        "ours": [no_first, second],
        "base": [first, second],
        "theirs": [first, no_second],
    }.items():
        write_rulings(book, rulings)
        (tmp_path / FILE).rename(tmp_path / name)
    subprocess.run(["git", "merge-file", "ours", "base", "theirs"], cwd=tmp_path, check=True)
    (tmp_path / "ours").rename(tmp_path / FILE)
    assert read_rulings(book) == [no_first, no_second]
