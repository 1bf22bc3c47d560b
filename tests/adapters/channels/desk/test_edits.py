"""A customer edits a message: agents see it, and the bot does nothing."""

from datetime import UTC, datetime, timedelta
from inspect import isawaitable

from bot.desk.actions import Subject
from tests.office import OnSlack


async def done(act):
    """What a user does on Slack is awaited, and on Discord is not."""
    return await act if isawaitable(act) else act


async def shown(office):
    """The customer's words in case 1, up to a last message."""
    await office.front.write("that is all")
    await office.in_thread(await office.card(), "that is all")
    return [each["words"] for each in await office.store.cases.entries(Subject("case", "1"))][:-1]


async def test_each_edit_is_shown_once_and_a_preview_never(any_office):
    office, fake = any_office, any_office.front.fake
    await office.start()
    written = await done(fake.dm(office.front.customer, "a person, please"))
    card = await office.card()
    await done(fake.unfurl(written))
    for text in ("a person, for RFD512", "refund RFD512", "a person, for RFD512"):
        await done(fake.edit(written, text))
        await done(fake.unfurl(written))
    assert await shown(office) == [
        "a person, please",
        "a person, for RFD512",
        "refund RFD512",
        "a person, for RFD512",
    ]
    await office.in_thread(card, "editing an earlier message")
    assert not [each for each in office.front.received() if "412.50" in each.text]


async def test_a_message_that_is_edited_into_a_yes_accepts_nothing(office):
    await office.start()
    fake = office.front.fake
    written = await done(fake.dm(office.front.customer, "refund RFD512"))
    await office.told("412.50")
    await done(fake.edit(written, "yes"))
    await office.ask("a person, please")
    assert not (await office.store.cases.ledger("RFD512")).commitments
    assert len(office.front.received()) == 2


async def test_in_a_channel_only_the_edit_of_what_the_bot_heard_is_shown(office):
    await office.start()
    fake, customer = office.front.fake, office.front.customer
    aside = await done(fake.say(customer, "lunch?"))
    asked = await done(fake.mention(customer, "a person, please"))
    await office.card()
    await done(fake.edit(aside, f"lunch, {office.front.bot}?"))
    await done(fake.edit(asked, "a person, for my bag on RFD512"))
    assert await shown(office) == ["a person, please", "a person, for my bag on RFD512"]


async def test_a_pin_on_a_message_that_was_edited_long_ago_is_no_edit(office):
    await office.start()
    fake, long_ago = office.front.fake, datetime.now(UTC) - timedelta(days=8)
    written = await done(fake.dm(office.front.customer, "a person, please"))
    await office.card()
    if isinstance(office.front, OnSlack):
        written.event["edited"] = {"user": office.front.customer, "ts": f"{long_ago.timestamp():.6f}"}
    else:
        written.edited_at = long_ago
    await done(fake.unfurl(written))
    assert await shown(office) == ["a person, please"]


async def test_a_yes_that_is_deleted_during_a_pause_commits_nothing(office):
    fake = office.front.fake
    await office.start()
    await office.ask("refund RFD512")
    await office.store.cases.pause(True)
    written = await done(fake.dm(office.front.customer, "yes"))
    card = await office.card()
    await done(fake.remove(written))
    await office.in_thread(card, "deleted an earlier message")
    await office.store.cases.pause(False)
    assert "Shall I" in (await office.told("Sorry for the wait")).text
    assert await office.store.cases.open_commitments() == []
