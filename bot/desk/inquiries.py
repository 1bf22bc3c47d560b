"""The commands that only look something up, and the page that answers each."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.desk.actions import Action
from bot.desk.book_says import book_page
from bot.desk.customer_file import customer_page
from bot.desk.desk import Desk
from bot.desk.pages import Page
from bot.desk.saved_replies import saved_page, saved_reply
from bot.desk.stats import stats_page

_PAGES: dict[str, Callable[[Desk, Action], Awaitable[Page]]] = {
    "book": book_page,
    "customer": customer_page,
    "saved": saved_page,
    "stats": lambda desk, action: stats_page(desk, action.text),
}


async def page_for(desk: Desk, action: Action) -> Page | None:
    """None if the action is to be carried out."""
    is_inquiry = action.verb in _PAGES and not (action.verb == "saved" and action.text)
    return await _PAGES[action.verb](desk, action) if is_inquiry else None


async def spelled_out(desk: Desk, action: Action) -> Action:
    """A saved reply goes the way of one that was typed."""
    if action.verb != "saved":
        return action
    return replace(action, verb="reply", text=await saved_reply(desk, action), is_saved=True)
