"""Other desks' marks for a note are held, and ordinary openings are not."""

import pytest

from bot.case import Agent
from bot.desk.actions import Action, Subject
from bot.desk.commands import from_post
from bot.desk.note_marks import looks_private

MARKS = [";;", "--", "—", "**", "~", "%%", ">", "..", "^", "|", "=", "🔒", "🤫", "📝", "👀", "⚠️"]
LABELS = [
    "For the team:",
    "Team -",
    "Staff only:",
    "AGENTS:",
    "Whisper:",
    "Between us:",
    "Not for the customer:",
    "Don't send:",
    "Reminder to self:",
    "Notatka:",
    "🙂 Team:",
]


@pytest.mark.parametrize("opening", MARKS + LABELS)
def test_a_sign_or_label_that_could_mean_private_is_held(opening):
    assert looks_private(f"{opening} check her last order")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "👋 Hello, I am looking into it",
        "😊 Thanks for waiting",
        ":) Glad to help",
        "¿Me da su número?",
        '"Pending" means that it has not left',
        "$40 is what the record shows",
        "Good news: it has shipped",
        "Our team is looking into it.",
        "I have asked a colleague, who says this: it left today",
        "https://example.com/help",
        "10:30 is when it leaves",
    ],
)
def test_an_ordinary_opening_is_sent(text):
    assert not looks_private(text)


BLANK = Action("1", Agent("slack:T1:U7", "Ana"), "", Subject("case", "1"))


@pytest.mark.parametrize(
    "text",
    [
        "Let me check.\n!grant refund 50",
        "Thanks for waiting. !close",
        "Hello.\n;; she lies",
        "One moment // she lies",
        "proof Nowak",
        "priority high",
        "transfer to Ben",
        "saved photo",
        "For Ben: a regular",
        "Ben: can you take this",
        "Team, a serial refunder",
        "Reminder: check log",
        "Some background: she lies",
        "Heads up, abusive",
        "cc Ben",
    ],
)
def test_a_late_mark_a_command_without_its_sign_and_a_colleagues_name_are_held(text):
    assert from_post(BLANK, text).doubt


@pytest.mark.parametrize(
    "text",
    [
        "Please note: the desk closes at 5.",
        "Update: it has shipped",
        "Take care!",
        "Send a photo, please.",
        "Done",
        "See https://example.com/a//b",
        "Great! Thanks!",
        "Two things:\n- your name\n- your seat",
    ],
)
def test_their_nearest_replies_are_sent(text):
    action = from_post(BLANK, text)
    assert (action.verb, action.doubt) == ("reply", "")


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("!close 2", ("close", "case:2", "")),
        ("!take #4", ("take", "case:4", "")),
        ("!close 4 and 5", ("close", "None", "4 and 5")),
        ("!close 2 days of silence", ("close", "case:1", "2 days of silence")),
        ("!priority 13 high", ("priority", "case:13", "high")),
        ("!priority high 13", ("priority", "case:13", "high")),
        ("!proof 90210", ("proof", "case:1", "90210")),
        ("What does the book say?", ("book", "case:1", "")),
        ("what does the book say about lost bags?", ("book", "case:1", "lost bags")),
    ],
)
def test_a_command_in_a_thread_is_about_the_case_that_it_names(text, meant):
    action = from_post(BLANK, text)
    assert (action.verb, str(action.subject), action.text) == meant
