"""An agent edits or deletes a reply. That is not passed on, so they are told."""

from bot.change import token_for
from bot.desk.pages import Page, notice
from bot.ports import Bookmarks, CardStore, CaseStore

_SHELF = "desk-second-thoughts"
_SENT = (
    "An edit or a deletion does not reach the customer, who keeps that reply as it was first written. "
    "To correct it, write another."
)
_HELD = (
    "An edit or a deletion does not change a held reply, which would be sent as it was first written. "
    "To correct it, discard it and write another."
)


class SecondThoughts:
    def __init__(self, cases: CaseStore, cards: CardStore, bookmarks: Bookmarks) -> None:
        self._cases = cases
        self._cards = cards
        self._bookmarks = bookmarks

    async def about(self, event: str, under: str) -> Page | None:
        """What to tell its writer, the first time. `event` and `under` are as when the post was heard."""
        subject, token = await self._cards.subject_at(under), token_for(event)
        if subject is None or subject.kind != "case" or await self._bookmarks.marked(_SHELF, token):
            return None
        entries = await self._cases.entries(subject)
        if any(each.id == token for each in (await self._cases.case(subject.number)).held):
            told = _HELD
        elif any(
            each.get("sent") == token
            or (each.get("turn") == token and each.get("action") == "reply" and "held" not in each)
            for each in entries
        ):
            told = _SENT
        else:
            return None
        await self._bookmarks.mark(_SHELF, token, "told")
        return notice(told)
