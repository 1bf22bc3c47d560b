"""Links a rehearsal's customer to an account, with no code."""

from datetime import datetime

from adapters.redis.store import Store
from bot.change import Change
from bot.dialogue.events import Linked
from bot.dialogue.machine import allows, step


async def link(store: Store, person: str, account: str, at: datetime) -> None:
    view = await store.cases.view(person)
    # A live terminal's conversation may be in an agent's hands.
    if view.conversation.account != account and allows(view.conversation, Linked):
        linked, _ = step(view.conversation, Linked(account))
        await store.cases.store(Change(person, at, conversation=linked), revision=view.revision)
