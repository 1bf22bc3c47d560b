"""What an agent attaches or links to, on its way to the customer."""

import asyncio
from functools import partial

import pytest

from adapters.app import serve
from adapters.channels.desk.pace import Pace
from bot.messages import MAX_FILE
from bot.worker import MAX_FETCH_TRIES, Sender
from tests.fakes.discord import ATTACH, until
from tests.office import OnSlack, plain

LABEL, MAP = ("label.pdf", b"%PDF of a label"), ("map.png", b"\x89PNG of a map")


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(serve, "Sender", partial(Sender, first_wait=0.001))


async def post(office, card, text, *files):
    """The agent writes in the card's thread."""
    desk, fake = office.desk, office.desk.fake
    if isinstance(desk, OnSlack):
        fields = {"subtype": "file_share", "files": [fake.file(*each) for each in files]} if files else {}
        return await fake.say(desk.agent, text, channel=desk.channel, thread=card.ts, **fields)
    return fake.say(desk.agent, text, fake.channels[card.id], files=files)


async def flagged(office):
    await office.start()
    await office.ask("a person, please")
    card = await office.card()
    await office.in_thread(card, "a person, please")
    return card


async def received(office, card):
    """All that agents have sent the customer: each file, and each text without its writer's name."""
    await post(office, card, "That is all.")
    await office.told("That is all.")
    sent = [each.file or each.text.partition("(agent):")[2].strip() for each in office.front.received()[1:]]
    return sent[:-1]


def said(office, text):
    """At the desk. On Discord, what is said of a deleted post is no reply to it."""
    return [each for each in (*office.desk.answers(), *office.desk.posts()) if text in each.text]


async def edit(office, written, text):
    if isinstance(office.desk, OnSlack):
        await office.desk.fake.edit(written, text)
    else:
        office.desk.fake.edit(written, text)


async def remove(office, written):
    if isinstance(office.desk, OnSlack):
        await office.desk.fake.remove(written)
        for each in written.event.get("files", ()):
            office.desk.fake.lose(each)
    else:
        office.desk.fake.remove(written)


async def test_a_replys_files_follow_its_text_and_a_notes_stay_at_the_desk(any_office):
    office, card = any_office, await flagged(any_office)
    await post(office, card, "note: their file", ("fraud.txt", b"score 9"))
    await post(office, card, "Here they are.", LABEL, MAP)
    assert await received(office, card) == ["Here they are.", LABEL, MAP]
    await post(office, card, "!close")
    await office.in_thread(card, "closed the case")
    assert not [each for each in office.desk.thread(card) if each.file]
    log = repr(await office.database.redis.xrange(office.database.key("log")))
    assert not [each for each in ("label.pdf", "fraud.txt", "127.0.0.1") if each in log]


async def test_a_file_with_no_text_waits_until_it_is_confirmed(any_office):
    office, card = any_office, await flagged(any_office)
    await post(office, card, "", LABEL)
    held = await office.in_thread(card, "a file and no text")
    assert await received(office, card) == []
    await office.desk.press(office.desk.agent, held, "Send anyway")
    await until(lambda: office.front.received()[-1].file == LABEL)
    assert office.desk.agent_name in office.front.received()[-2].text


async def test_a_held_reply_whose_file_is_gone_still_arrives_and_the_agent_is_told(any_office):
    office, card = any_office, await flagged(any_office)
    written = await post(office, card, "I will refund you in full.", LABEL)
    held = await office.in_thread(card, "is held")
    await remove(office, written)
    await until(lambda: said(office, "does not change a held reply"))
    await office.desk.press(office.desk.agent, held, "Send anyway")
    told = await office.in_thread(card, "An agent's file could not be delivered")
    assert "label.pdf" in told.text
    assert await received(office, card) == ["I will refund you in full."]


async def test_too_many_files_or_too_large_a_one_is_refused_at_once(office):
    card = await flagged(office)
    await post(office, card, "All of them.", *[MAP] * 11)
    await office.answered("a reply takes 10 files, and this has 11")
    await post(office, card, "The film.", MAP, ("film.mp4", bytes(MAX_FILE + 1)))
    assert "film.mp4" in plain(await office.answered("10 MiB at most"))
    await post(office, card, "The clip.", largest := ("clip.mp4", bytes(MAX_FILE)))
    assert await received(office, card) == ["The clip.", largest]


async def test_a_file_arrives_once_though_the_answer_to_its_upload_is_lost(office):
    card, fake = await flagged(office), office.front.fake
    if isinstance(office.front, OnSlack):
        fake.fail("files.completeUploadExternal", "drop")
        fake.fail("files.completeUploadExternal", 500)
    else:
        fake.remembers_nonces = False
        upload = f"POST /channels/{office.front.received()[0].channel.id}/messages"
        fake.fail(500, upload, skip=1, arrives=True)
        fake.fail(500, upload)
    await post(office, card, "Twice the same.", MAP, MAP, LABEL)
    assert await received(office, card) == ["Twice the same.", MAP, MAP, LABEL]


async def test_a_file_that_the_desk_keeps_failing_to_give_does_not_hold_up_the_rest(offices):
    office = offices("slack", "discord")
    card = await flagged(office)
    for _ in range(MAX_FETCH_TRIES + 1):
        office.desk.fake.fail("download", 503)
    await post(office, card, "Both.", LABEL, MAP)
    assert await received(office, card) == ["Both.", MAP]
    assert "label.pdf" in (await office.in_thread(card, "the platform answered 503")).text


async def test_nothing_overtakes_a_file_that_slack_is_slow_to_show_and_none_vanishes(offices):
    office = offices("slack", "slack")
    card, office.front.fake.looks_before_a_share = await flagged(office), 3
    await post(office, card, "Slowly.", LABEL)
    assert await received(office, card) == ["Slowly.", LABEL]
    office.front.fake.looks_before_a_share = 1000
    await post(office, card, "Never.", MAP)
    assert "map.png" in (await office.in_thread(card, "has not shown it")).text


async def test_with_dms_closed_on_slack_the_text_is_whispered_and_the_file_goes_nowhere(offices):
    office = offices("discord", "slack")
    slack = office.front.fake
    slack.closed_dms.add(office.front.customer)
    await office.start()
    await slack.mention(office.front.customer, "a person, please")
    await office.in_thread(card := await office.card(), "a person, please")
    await post(office, card, "Your label.", LABEL)
    await office.in_thread(card, "An agent's file could not be delivered")
    assert [each.only_for for each in slack.posts if "Your label." in each.text] == [office.front.customer]
    assert not [each for each in slack.posts if each.file]


async def test_with_dms_closed_on_discord_a_file_goes_to_the_private_thread_or_nowhere(offices):
    office = offices("slack", "discord")
    discord = office.front.fake
    discord.closed_dms.add(office.front.customer)
    await office.start()
    discord.mention(office.front.customer, "a person, please")
    await post(office, card := await office.card(), "Your label.", LABEL)
    await until(lambda: discord.posted and discord.posted[-1].file)
    discord.denied[discord.general.id] = ATTACH
    await post(office, card, "Your map.", MAP)
    await office.in_thread(card, "An agent's file could not be delivered")
    await office.told("Your map.")
    assert [(each.file, each.private) for each in discord.posted if each.file] == [(LABEL, True)]


async def test_a_process_that_only_sends_fetches_the_file_from_the_desks_platform(offices):
    office = offices("slack", "discord")
    pace = Pace(office.clock, office.clock.sleep)
    roles = (["slack", "workers"], ["discord"])
    processes = [
        asyncio.create_task(serve.serve("airline", office.settings(), each, pace=pace)) for each in roles
    ]
    try:
        await asyncio.gather(office.desk.fake.connected(), office.front.fake.connected())
        await office.ask("a person, please")
        await post(office, card := await office.card(), "Your label.", LABEL)
        assert await received(office, card) == ["Your label.", LABEL]
    finally:
        for each in processes:
            each.cancel()
        await asyncio.gather(*processes, return_exceptions=True)


async def test_a_file_from_slack_connect_keeps_its_name_and_a_shared_one_is_held(offices):
    office = offices("slack", "slack")
    card, slack = await flagged(office), office.desk.fake
    await slack.reply(office.desk.agent, card, "Yours.", files=[slack.connect_file(*LABEL)])
    share = {"is_share": True, "files": [slack.file(*MAP)]}
    await slack.reply(office.desk.agent, card, "Look at this.", attachments=[share])
    await office.in_thread(card, "It holds a shared message")
    assert await received(office, card) == ["Yours.", LABEL]


async def test_an_agents_links_arrive_whole_and_show_where_they_lead(any_office):
    office, card = any_office, await flagged(any_office)
    form, wiki = "https://air.example/_forms_/a_b?x=1&y=*2*&z=_", "https://air.example/Fare_(basic)_Inc."
    ping, shop = "https://air.example/@everyone", "http://air.example/shop"
    if isinstance(office.desk, OnSlack):
        text = f"See *<{form.replace('&', '&amp;')}>*, <{wiki}|the page> (or <{ping}>). "
        text += f"<{shop}|air.example/shop>!"
    else:
        text = f"See {form}, [the page]({wiki}) (or <{ping}>). **{shop}**!"
    await post(office, card, text)
    told = await office.told("See")
    assert told.text.endswith(f"See {form}, the page ({wiki}) (or {ping}). {shop}!")
    assert told.links == [(each, each) for each in (form, wiki, ping, shop)]
    assert (told.unfurled, told.pings) == (False, set())


async def test_a_long_link_is_not_split_between_messages(office):
    card, link = await flagged(office), "https://air.example/?key=" + "a_" * 900 + "z"
    await post(office, card, f"{'Read on. ' * 150}({link}) {'Read on. ' * 100}({link})")
    await received(office, card)
    assert [url for each in office.front.received() for _, url in each.links] == [link, link]


async def test_an_agent_who_edits_or_deletes_a_sent_reply_is_told_once(office):
    card = await flagged(office)
    note, first, second = [await post(office, card, each) for each in ("note: gate 4", "Gate 4.", "Row 9.")]
    for written, text in ((note, "note: gate 5"), (first, "Gate 5."), (first, "Gate 6.")):
        await edit(office, written, text)
    await remove(office, second)
    assert await received(office, card) == ["Gate 4.", "Row 9."]
    await post(office, card, "!help")
    await office.answered("!queue")
    assert len(said(office, "does not reach the customer")) == 2
