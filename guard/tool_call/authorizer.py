"""Decides one call. It is denied unless the book obliges that act, with those arguments, on that record."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from types import MappingProxyType
from typing import Any

from guard.tool_call.answers import Say, answers_in, check_listed, misfit, needless, unknown_word
from guard.tool_call.arguments import given_in, lacks, missing
from guard.tool_call.authorization import Authorization, Denied, Outcome
from guard.tool_call.cases import Mismatch, fitted
from guard.wording.answers import answers
from guard.wording.plain import plain_wording
from guard.wording.voice import Voice, voice_for
from policy import Book, Decision, InputError, Record, decide, read_record
from policy.book import Tool
from policy.data import GivenLookups, row_source
from policy.evaluate.asking import facts_lacking, lacking, open_count, open_question
from policy.evaluate.evaluator import escalations, present
from policy.evaluate.norms import OUT_OF_RANGE
from policy.evaluate.payouts import is_empty_payout
from policy.evaluate.timeline import Moment
from policy.language.types import DECIMAL, Money, Unknown, as_json, read_value
from policy.mistakes import quoted
from policy.record import account_fields, account_in

_NOTHING: Mapping[str, object] = MappingProxyType({})


def record_named(book: Book, tool: str, arguments: object) -> str | None:
    """The reference of the record to fetch. None if the call is about none, or is denied without one."""
    try:
        declared = _tool(book, tool)
        return str(given_in(declared, arguments)[declared.record]) if declared.record else None
    except Denied:
        return None


def authorize(
    book: Book,
    tool: str,
    arguments: object,
    record: Record | None = None,
    *,
    account: str | None,
    at: datetime,
    say: Mapping[str, object] = _NOTHING,
    granted: Collection[str] = (),
    account_facts: Mapping[str, Any] | None = None,
    lookups: GivenLookups | None = None,
    language: str | None = None,
) -> Authorization:
    """Whether the customer whose id is `account` may have this call run. A bad call is denied, not raised.

    `record` is the one that `record_named` names, or None if there is no such record. `say` holds the
    answers that no argument gives. Without `account_facts` and `lookups`, the record's own data serves.
    """
    voice, changes = voice_for(book, language), False
    try:
        declared = _tool(book, tool)
        changes = declared.changes
        given = given_in(declared, arguments)
        if not account or not account.strip():
            raise Denied("The customer is not signed in, so no tool can be used for them.")
        if declared.account and str(given[declared.account]) != account:
            raise Denied(f'"{declared.account}" must be the customer\'s own id, {quoted(account)}.')
        if declared.record:
            _check_own(record, declared.record, str(given[declared.record]), account, voice)
        if declared.request is None:
            return Authorization("allow", (), "This tool only reads, and the customer may see what it reads.")
        if not declared.record:
            record = _account(record, account, account_facts, voice)
        assert record
        data = record.data if account_facts is None else replace(record.data, account=account_facts)
        data = data if lookups is None else replace(data, source=row_source(book, lookups))
        record = replace(record, data=data)
        cases = (_Change(each, given_in(each, given), record, at, granted, voice) for each in declared.cases)
        return _by_its_case(cases, say, voice)
    except Denied as error:
        return Authorization("deny", (), str(error), changes)
    except InputError as error:
        return Authorization("deny", (), f"The call cannot be decided: {error}", changes)


def _tool(book: Book, name: object) -> Tool:
    if not isinstance(name, str) or name not in book.tools:
        # No other is suggested: the nearest name to a tool that books may be one that cancels.
        raise Denied(f"The policy does not allow the tool {quoted(name)}. An agent may be able to help.")
    return book.tools[name]


def _check_own(record: Record | None, name: str, reference: str, account: str, voice: Voice) -> None:
    # One sentence for both, so that nobody learns which references exist.
    if record is None or record.is_account or f"account:{account}" not in record.owners:
        raise Denied(voice("no_record", record=voice.text(voice.book.record.called)))
    # Under another spelling, the tool might find another record than the one that was judged.
    if reference != record.reference:
        raise Denied(f'"{name}" must be written exactly as it is on record: {quoted(record.reference)}.')


def _account(record: Record | None, account: str, facts: Mapping[str, Any] | None, voice: Voice) -> Record:
    if record and account_in(record.reference) == account:
        return record
    if facts is None:
        raise Denied(voice("no_account"))
    return read_record(voice.book, account_fields(account, facts))


def _by_its_case(cases: Iterable["_Change"], said: Mapping[str, object], voice: Voice) -> Authorization:
    unfit: list[tuple[_Change, Say, Mismatch]] = []
    for case in cases:
        say = answers_in(voice.book, case.tool, case.given, said, case.moment)
        try:
            return case.authorize(said, fitted(case.tool, case.given, say, case.moment))
        except Mismatch as mismatch:
            unfit.append((case, say, mismatch))
    if any(mismatch.is_in_doubt for _, _, mismatch in unfit):
        return Authorization("agent", (), voice("cannot_finish"), True)
    # A rule that refuses it whatever the list holds is the better reason.
    for case, say, _ in [each for each in unfit if str(each[2])][-1:]:
        if (decision := case.decide(say)).verdict == "refused":
            return Authorization("deny", decision.rules, plain_wording(decision, voice.language).text, True)
    ways = filter(None, (str(mismatch) for _, _, mismatch in unfit))
    raise Denied(" ".join(["The policy does not allow that use of this tool.", *ways]))


@dataclass(frozen=True, slots=True)
class _Change:
    """A well-formed call that would change the customer's own record or account."""

    tool: Tool
    given: Mapping[str, Any]
    record: Record
    at: datetime
    granted: Collection[str]
    voice: Voice

    @property
    def act(self) -> str:
        return self.voice.book.requests[self.tool.request or ""].act or ""

    def authorize(self, said: Mapping[str, object], say: Say) -> Authorization:
        decision = self.decide(say)
        self._check_agrees(said, say, decision.moments[0])
        if unused := needless(self.tool, self.act, say, decision.moments[0]):
            if decision.verdict != "refused":
                for name in unused:
                    check_listed(self.tool, name, say[name], decision.moments[0])
            decision = self.decide({name: each for name, each in say.items() if name not in unused})
        wording = plain_wording(decision, self.voice.language)
        outcome, fault = self._judge(decision)
        # Where the call is at fault and the act is owed, "You can..." would read as leave to run it.
        is_the_books = not fault or decision.verdict == "refused"
        reason = " ".join(filter(None, [wording.text if is_the_books else "", fault]))
        claims = self._claims(decision) if outcome == "allow" else ()
        if claims:
            unconfirmed = answers(claims, decision.moments[0], self.voice)
            outcome, reason = "ask", f"{reason} {self.voice('offer_once', claims=unconfirmed)}"
        return Authorization(outcome, decision.rules, reason, True, decision, claims)

    def moment(self, say: Say) -> Moment:
        book = self.voice.book
        return present(
            book, self.record, at=self.at, say=say, granted=self.granted, per=book.acts[self.act].per
        )

    def decide(self, say: Say) -> Decision:
        request = self.tool.request or ""
        return decide(self.voice.book, request, self.record, at=self.at, say=say, granted=self.granted)

    def _check_agrees(self, said: Mapping[str, object], say: Say, now: Moment) -> None:
        """The model cannot put another answer in the place of the customer's."""
        if both := {name: each for name, each in said.items() if name in self.tool.answers and name in say}:
            theirs = self.moment(say | both).state
            for name in (each for each in both if theirs[each] != now.state[each]):
                raise Denied(f'The call does not have the answer that the customer gave for "{name}".')

    def _judge(self, decision: Decision) -> tuple[Outcome, str]:
        """With what the book's wording of the decision would leave unsaid."""
        tool, given, now = self.tool, self.given, decision.moments[0]
        if word := unknown_word(tool, given):
            return "deny", word
        if decision.verdict == "refused":
            return "deny", ""
        if misfits := now.state[OUT_OF_RANGE]:
            return "deny", misfit(tool, misfits[0], given, now)
        if decision.verdict in ("agent", "not_covered"):
            return "agent", ""
        if absent := missing(tool, given):
            name = next(name for name, each in tool.answers.items() if absent[0] in each.arguments)
            return "ask", f"{lacks(absent)} {self._question(name)}"
        if name_ := decision.question or lacking(now, self.act):
            return self._lacking(name_, decision)
        return self._unequal(decision) or self._doubt(decision) or ("allow", "")

    def _question(self, name: str) -> str:
        question = self.voice.book.questions.get(name)
        return self.voice.asked(question) if question else self.voice("which_item")

    def _lacking(self, name: str, decision: Decision) -> tuple[Outcome, str]:
        now = decision.moments[0]
        cannot_ask = name in now.book.questions and open_question(now, name).missing
        if name in decision.say or cannot_ask or facts_lacking(now, self.act, name):
            return "agent", self.voice("cannot_finish")
        return "ask", self._question(name)

    def _unequal(self, decision: Decision) -> tuple[Outcome, str] | None:
        book, state = self.voice.book, decision.moments[0].state
        for name, wanted in self.tool.equals.items():
            value = decision.values.get(wanted) if isinstance(wanted, str) else wanted.run(state)
            if value is None or isinstance(value, Unknown):
                return "agent", self.voice("cannot_finish")
            given = self.given[name]
            if isinstance(value, Money | int | Decimal) and not isinstance(value, bool):
                given = read_value(DECIMAL, given, name, book.conventions)
                is_equal = given == (value.amount if isinstance(value, Money) else value)
            else:
                is_equal = given == as_json(value)
            if not is_equal:
                return "deny", f'By the policy, "{name}" must be {as_json(value)}.'
        return None

    def _doubt(self, decision: Decision) -> tuple[Outcome, str] | None:
        """It is owed, but the bot itself would not request it."""
        now, act = decision.moments[0], self.voice.book.acts[self.act]
        sums = {name: each.amount for name, each in decision.values.items() if isinstance(each, Money)}
        is_unpriced = not {*filter(None, (act.pays, act.charges))} <= sums.keys()
        uncounted = open_count(now, [name for name in now.book.questions if name in decision.request.uses])
        if is_unpriced or uncounted or not decision.standing.is_owed:
            return "agent", self.voice("cannot_finish")
        if is_empty_payout(act, sums) or escalations(now, ()):
            return "agent", self.voice("side_agent")
        return None

    def _claims(self, decision: Decision) -> tuple[str, ...]:
        """One that would become a fact counts, whether or not the verdict rests on it."""
        book = self.voice.book
        setting = (name for name in book.acts[self.act].sets_from if book.questions[name].is_claim)
        return tuple(dict.fromkeys((*decision.conditions, *setting)))
