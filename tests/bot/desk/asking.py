"""An agent who asks the desk something, and changes nothing."""

from bot.case import Agent
from bot.desk.actions import Action, subject_of
from tests.customer import Customer, by_keywords, everything_in


async def with_a_case(database, book, *messages, **options):
    me = Customer(database, book, local=by_keywords(book), **options)
    for each in (*messages, "agent"):
        await me.say(each)
    return me


def action(text="", on=1):
    return Action("asked", Agent("terminal:Ana", "Ana"), "", subject_of(str(on)) if on else None, text)


async def lines(page_of, me, text="", on=1):
    """Each as "label: text". Fails if anything was stored for it."""
    await me.store.cases.cases_of(me.person)
    before = await everything_in(me.database)
    page = await page_of(me.desk, action(text, on))
    assert await everything_in(me.database) == before
    return [f"{each.label}: {each.text}" for each in page.lines]


def line(found, label):
    (text,) = (each.partition(": ")[2] for each in found if each.startswith(f"{label}: "))
    return text
