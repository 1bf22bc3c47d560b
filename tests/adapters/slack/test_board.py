import asyncio

import pytest
from aiohttp import ClientSession

from adapters.desk.board import CardGone
from adapters.desk.pace import Pace
from adapters.slack.api import sign_in, web_client
from adapters.slack.board import SlackBoard
from bot.desk.pages import notice
from bot.platform import SendLater, Undeliverable
from tests.fakes.slack import BOT_TOKEN, CHANNEL


@pytest.fixture
async def board(slack):
    async with ClientSession() as session:
        client = web_client(BOT_TOKEN, slack.env["OWED_SLACK_API_URL"], session)
        client.proxy = None
        yield SlackBoard(
            client, await sign_in(client), CHANNEL, ["U7"], Pace(sleep=lambda _: asyncio.sleep(0))
        )


async def test_a_line_goes_in_its_cards_thread(slack, board):
    card = await board.post(notice("Case 1"), "card")
    await board.post(notice("hello"), "line", under=card)
    assert slack.posts[1].thread == slack.posts[0].ts


async def test_a_line_that_lands_outside_the_thread_shows_that_its_card_is_gone(slack, board):
    card = await board.post(notice("Case 1"), "card")
    slack.delete(slack.posts[0])
    with pytest.raises(CardGone):
        await board.post(notice("hello"), "line", under=card)


@pytest.mark.parametrize(
    ("code", "failure"),
    [
        ("update_failed", SendLater),
        ("external_channel_migrating", SendLater),
        ("edit_window_closed", CardGone),
        ("is_inactive", Undeliverable),
    ],
)
async def test_a_refused_update_is_passing_or_final_by_its_code(slack, board, code, failure):
    card = await board.post(notice("Case 1"), "card")
    slack.fail("chat.update", code)
    with pytest.raises(failure) as caught:
        await board.update(card, notice("Case 1, closed"))
    assert caught.type is failure
