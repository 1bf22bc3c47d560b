"""Other desks' marks for a note are held, and ordinary openings are not."""

import pytest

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
