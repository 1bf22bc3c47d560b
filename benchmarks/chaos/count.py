"""The count, from what reached the customers, the desk and the shop. Owed's log and store are not read."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from benchmarks.chaos import phrases
from benchmarks.chaos.agents import GRANT, Agents, Card, read_card
from benchmarks.chaos.channels import Browsers, Slack
from benchmarks.chaos.customers import Customer
from benchmarks.chaos.gate import Caller
from benchmarks.chaos.shop import ACTS, Job, Shop

LOSSES = ("lost", "lost_commitments", "lost_handovers", "unfinished")
"""The faults that a late arrival can still put right."""
FAULTS = (*LOSSES, "doubled", "out_of_order", "unowed", "double_commitments", "over_ceiling")

Finding = tuple[str, str]
"""A key of the count, and whom or what it is about."""


@dataclass
class Count:
    everyone: Sequence[Customer]
    shop: Shop
    slack: Slack
    agents: Agents
    caller: Caller
    thaws: Sequence[float] = ()
    """When a frozen process that posts to Slack went on."""

    def findings(self) -> list[Finding]:
        checks = (self._answers, self._copies, self._promises, self._receipts, self._several, self._handovers)
        of_customers = (each for customer in self.everyone for check in checks for each in check(customer))
        return [*of_customers, *self._tool_calls(), *self._payouts(), *self._unfinished()]

    def happened(self, failovers: int | None) -> dict[str, int]:
        """How much of each kind of work there was for a fault to show in."""
        everyone = self.everyone
        return {
            "messages": sum(len(each.asked) for each in everyone),
            "web_messages": sum(len(each.asked) for each in everyone if isinstance(each.channel, Browsers)),
            "commitments": len({each.order for each in self.shop.jobs}),
            "several_act_confirmations": sum(len([*_confirmations(each)]) for each in everyone),
            "handovers": sum(len(_cases(each)) for each in everyone),
            "takeovers": self.agents.cases_closed,
            "held_at_ceiling": len(self.agents.held_at_ceiling),
            "approved": len(self.agents.approved),
            "marked_done": self.agents.marked_done,
            "gate_calls": len(self.caller.results),
            "gate_runs": sum(each.by == "tool" for each in self.shop.jobs),
        } | ({} if failovers is None else {"failovers": failovers})

    @cached_property
    def _cards(self) -> dict[tuple[str, str], list[Card]]:
        cards = defaultdict(list)
        for card in (read_card(each.text) for each in self.slack.cards):
            cards[card.kind, card.number].append(card)
        return dict(cards)

    @cached_property
    def _sent(self) -> set[str | None]:
        return {each.number for each in self.shop.jobs}

    @cached_property
    def _runs(self) -> Counter[tuple[str, str]]:
        return Counter((each.act, each.order) for each in self.shop.jobs if each.by == "tool")

    @cached_property
    def _reached(self) -> set[tuple[str, str]]:
        """Each act and order that the shop or the desk has heard of."""
        cards = (each[0] for (kind, _), each in self._cards.items() if kind == "Commitment")
        return {
            *((each.act, each.order) for each in self.shop.jobs),
            *(act for each in cards for act in phrases.acts_in(each.text)[:1]),
        }

    def _answers(self, customer: Customer) -> Iterator[Finding]:
        answers = [customer.answer_to(each) for each in customer.asked]
        for asked, answer in zip(customer.asked, answers, strict=True):
            if answer is None:
                yield "lost", f"{customer.identity} wrote {asked.text!r}, for {asked.answer}"
        for one, other in pairwise(filter(None, answers)):
            if one.at > other.at:
                yield "out_of_order", f"{customer.identity} got {other.post} before {one.post}"

    def _copies(self, customer: Customer) -> Iterator[Finding]:
        seen = set[str]()
        for each in customer.arrivals:
            if each.post in seen:
                is_traced = customer.channel is self.slack and any(0 <= each.at - at < 1 for at in self.thaws)
                yield "unavoidable" if is_traced else "doubled", f"{customer.identity} got {each.post} again"
            seen.add(each.post)

    def _promises(self, customer: Customer) -> Iterator[Finding]:
        for act, reference in (one for each in customer.arrivals for one in phrases.promises_in(each.text)):
            order = self.shop.orders[reference]
            if customer.account not in order.owners or not order.owes(act):
                yield "unowed", f"{customer.identity} was offered {act} on {reference}"

    def _receipts(self, customer: Customer) -> Iterator[Finding]:
        told = "\n".join(each.text for each in customer.arrivals)
        for act, order, number in dict.fromkeys(phrases.receipts_in(told)):
            if not (number in self._sent or ("Commitment", number) in self._cards or self._runs[act, order]):
                yield "lost_commitments", f"{customer.identity} was told of {number}, {act} on {order}"
        for number in set(phrases.releases_in(told)) - self._sent:
            yield "lost_commitments", f"{customer.identity} was told that {number} is approved"

    def _several(self, customer: Customer) -> Iterator[Finding]:
        told = {each[:2] for arrival in customer.arrivals for each in phrases.receipts_in(arrival.text)}
        # What they have a receipt for is counted with the receipts.
        for act, order in {each for acts in _confirmations(customer) for each in acts} - told - self._reached:
            yield "lost_commitments", f"{customer.identity} got only part of a yes, without {act} on {order}"

    def _handovers(self, customer: Customer) -> Iterator[Finding]:
        for number in _cases(customer):
            cards = self._cards.get(("Case", number), ())
            if not any(customer.identity in each.text for each in cards):
                yield "lost_handovers", f"{customer.identity} was told of case {number}"

    def _tool_calls(self) -> Iterator[Finding]:
        """A call that ran is known to have, or is on a card for an agent to check."""
        for call, result in self.caller.rechecked.items():
            numbers = phrases.numbers_in(result.text)
            has_card = any(("Commitment", each) in self._cards for each in numbers)
            is_known = has_card or phrases.is_carried_out(result.text)
            if self._runs[ACTS[call.tool], call.order] > 1 or not is_known:
                yield "lost_commitments", f"{call.tool} ran on {call.order}, and then: {result.text}"

    def _payouts(self) -> Iterator[Finding]:
        by_order: dict[str, list[Job]] = defaultdict(list)
        for job in self.shop.jobs:
            if not self._is_owed(job):
                yield "unowed", str(job)
            # The shop carries out a number once, however often the webhook has it.
            if not (job.number and any(job.number == each.number for each in by_order[job.order])):
                by_order[job.order].append(job)
        for order, jobs in by_order.items():
            for job in [each for each in jobs if not each.is_grant][1:]:
                yield "double_commitments", f"{job} after {jobs[0]}"
            paid, ceiling, is_over = Decimal(), self.shop.orders[order].total, False
            for job in jobs:
                paid += job.paid
                is_over |= paid > ceiling and job.number not in self.agents.approved
            if is_over:
                yield "over_ceiling", f"{order}, of {ceiling}: {jobs}"

    def _is_owed(self, job: Job) -> bool:
        if job.is_grant:
            return job.order in self.agents.granted and (job.act, job.paid) == ("return", GRANT)
        order = self.shop.orders[job.order]
        return order.owes(job.act) and job.paid == order.pays[job.act]

    def _unfinished(self) -> Iterator[Finding]:
        for about, what in self.agents.waiting.items():
            yield "unfinished", f"{about} still waits for {what}"
        for call in self.caller.unanswered:
            yield "unfinished", f"{call} has no answer"


def complaints(findings: Sequence[Finding], happened: dict[str, int]) -> list[str]:
    """Why the run has failed. A zero says nothing about work that never happened."""
    return [
        *(f"{kind}: it never happened" for kind, times in happened.items() if not times),
        *(f"{key}: {about}" for key, about in findings if key in FAULTS),
    ]


def _cases(customer: Customer) -> set[str]:
    return {number for each in customer.arrivals for number in phrases.cases_in(each.text)}


def _confirmations(customer: Customer) -> Iterator[list[tuple[str, str]]]:
    """The acts of each read-back of several, if a yes to it got a receipt for any."""
    read_back: list[tuple[str, str]] = []
    for asked in customer.asked:
        text = answer.text if (answer := customer.answer_to(asked)) else ""
        receipts = {each[:2] for each in phrases.receipts_in(text)}
        is_taken = asked.text == "yes" and not phrases.requests_nothing(text)
        if is_taken and len(read_back) > 1 and receipts.intersection(read_back):
            yield read_back
        read_back = phrases.read_back_in(text) or ([] if receipts else read_back)
