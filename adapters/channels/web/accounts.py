"""A customer whom the site has signed in has one conversation, whichever browser they come from."""

from collections.abc import Callable
from datetime import datetime

from adapters.channels.web.failures import Refused
from adapters.channels.web.tokens import Tokens, is_customer
from adapters.redis.cases import Cases
from adapters.redis.memory import spending
from bot.change import Change
from bot.conversation import Conversation
from bot.dialogue.events import Linked
from bot.dialogue.machine import allows, run
from bot.identity.linking import Link, link_in


class Accounts:
    def __init__(self, tokens: Tokens, cases: Cases, clock: Callable[[], datetime], link_key: bytes) -> None:
        self._tokens = tokens
        self._cases = cases
        self._clock = clock
        self._link_key = link_key

    async def sign_in(self, person: str | None, code: str) -> str | None:
        """A token for the code's account, or None if `person` is to keep the one that they have.

        A good code is spent even then, so that an old page cannot undo a later signing out.
        """
        link = link_in(code, self._link_key or None, self._clock())
        if link and await self._spend(link):
            is_new = person != self._tokens.person_for(link.account)
            return self._tokens.new_for(link.account) if is_new else None
        if person and is_customer(person):
            return None
        raise Refused(400, "the link code has expired, was used, or is not signed with OWED_LINK_SECRET")

    async def is_astray(self, person: str) -> bool:
        """Whether a customer's conversation is no longer linked to their account, as after an erasure."""
        if not is_customer(person):
            return False
        account = (await self._cases.view(person)).conversation.account
        return account is None or self._tokens.person_for(account) != person

    async def _spend(self, link: Link) -> bool:
        """One commit spends it and links the account. There is no turn, so the bot says nothing."""
        person, stored = self._tokens.person_for(link.account), "stale"
        while stored == "stale":
            view = await self._cases.view(person)
            change = Change(person, self._clock(), conversation=_linked(view.conversation, link.account))
            stored = await self._cases.store(change, once=spending(link), revision=view.revision)
        return stored == "done"


def _linked(conversation: Conversation, account: str) -> Conversation | None:
    """None leaves it as it is, with its open question and its agent."""
    if conversation.account == account:
        return None
    if not allows(conversation, Linked):
        raise Refused(400, "the account cannot be linked again until the agent hands its conversation back")
    return run(conversation, [Linked(None), Linked(account)])[0]
