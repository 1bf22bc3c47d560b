"""An agent's question that changes nothing: whom its thread is about, and their records."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
from typing import TypeVar

from bot.conversation import ITEM, Conversation
from bot.desk.actions import Action, ActionContext, CaseRecord
from bot.desk.desk import Desk
from bot.desk.handover import reachable
from bot.desk.pages import Line
from bot.lookups import Lookups
from bot.reading.context import rows_of
from bot.reading.reading import usable_answers
from bot.records import Fields, RecordsDown, key_of, meant_by, owned
from policy import Decision
from policy.book import Request
from policy.data import Data
from policy.evaluate.evaluator import decide_with
from policy.record import account_in

T = TypeVar("T")


class Inquiry:
    """A source that is down gives nothing, and is noted in `outages`."""

    def __init__(self, desk: Desk, context: ActionContext, reference: str | None) -> None:
        self.book, self.conversation = context.book, context.conversation
        self.reference = reference
        """Of the record that the thread is about, which may be anyone's."""
        self._context = context
        self._lookups = Lookups(desk.loaded()[1])
        self._records = desk.records_of(context.person, context.conversation, self._lookups)
        self._down: dict[str, RecordsDown] = {}

    @classmethod
    async def of(cls, desk: Desk, action: Action) -> "Inquiry":
        """Outside a thread it is about nobody."""
        store, subject = desk.store, action.subject
        person, conversation, reference = "", Conversation(), None
        if subject and subject.kind == "case":
            case = await store.case(subject.number)
            person, conversation = case.person, (await store.view(case.person)).conversation
            reference = (
                case.reference or conversation.agenda.reference or next(reversed(case.mentioned), None)
            )
        elif subject:
            made = await store.commitment(subject.number)
            person, reference = made.person, made.terms.reference
            conversation = reachable((await store.view(person)).conversation, made)
            conversation = replace(conversation, account=made.account or conversation.account)
        context = ActionContext(action, desk.clock(), desk.loaded()[0], desk.oversight, person, conversation)
        return cls(desk, context, None if reference and account_in(reference) else reference)

    @property
    def person(self) -> str:
        return self._context.person

    @property
    def outages(self) -> list[Line]:
        return [Line("Source down", f"{what}: {error}") for what, error in self._down.items()]

    async def account(self) -> CaseRecord | None:
        return await self._unless_down("the account", self._records.account())

    async def owned(self) -> dict[str, Fields]:
        identities = self.conversation.identities(self.person)
        return await self._unless_down("their records", owned(self._records.records, identities)) or {}

    async def records(self, references: Iterable[str], account: CaseRecord | None) -> dict[str, CaseRecord]:
        """By the references as given, without those that do not exist or cannot be read."""
        wanted = [*references]
        found = await self._unless_down("records", self._records.named(wanted, account)) if wanted else None
        by_key = {key_of(each.source): each for each in found or ()}
        return {each: by_key[key] for each in wanted if (key := meant_by(each, by_key))}

    async def with_lookups(self, work: Callable[[], T]) -> T:
        """`work` may call `decide`, which raises `RecordsDown` for a lookup that gives no answer."""
        return await self._lookups.settle(work)

    def decide(self, request: Request, on: CaseRecord | None, say: dict[str, object]) -> Decision:
        record, granted = (on.record, on.ledger.granted()) if on else (None, ())
        data = record.data if record else Data(None, self._lookups)
        return decide_with(
            self.book, request.name, record, data, at=self._context.at, say=say, granted=granted
        )

    def answers(self, request: Request, on: CaseRecord | None) -> dict[str, object]:
        """The customer's own. A claim holds for every request on its record, and a choice for its own."""
        if on is None or not on.is_theirs:
            return {}
        book, agenda, key = self.book, self.conversation.agenda, key_of(on.source)
        claims = {name for name, question in book.questions.items() if question.is_claim}
        said = {
            name: answer
            for task in (*agenda.last, *reversed(agenda.tasks))
            if task.reference == key or (on.record.is_account and task.request == request.name)
            for name, answer in task.say.items()
            if task.request == request.name or name in claims & request.uses
        }
        items = {each.key for each in rows_of(on.record, book.per(request))}
        return {**usable_answers(book, said), **({ITEM: said[ITEM]} if said.get(ITEM) in items else {})}

    async def _unless_down(self, what: str, fetching: Awaitable[T]) -> T | None:
        try:
            return await fetching
        except RecordsDown as error:
            self._down[what] = error
            return None
