"""Takes each commitment to the webhook or, failing that, to an agent."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import structlog

from adapters.reasons import reason_of
from adapters.redis.cases import Cases
from adapters.webhook.endpoint import Endpoint, Trouble
from adapters.webhook.pacing import AT_ONCE, LEASE, LONGEST_WAIT, SHORT_REST, WAITS, Pacing, wait_after
from bot.change import Change
from bot.commitments.commitment import UNHEARD, Commitment, description
from bot.commitments.ledger import Ledger

GONE = "The webhook answered 410 Gone, so nothing more is sent to it"
PUT_OFF = "The webhook has asked for no calls (Retry-After), and this has waited four hours"
_CHECK_FIRST = ". Check first whether it has this"

log = structlog.get_logger()


class WebhookSender:
    """Any number may run. An attempt is claimed by writing it down, so a void knows of it in time."""

    def __init__(
        self,
        cases: Cases,
        endpoint: Endpoint | None,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
        count: Callable[[str], object] = lambda outcome: None,
    ) -> None:
        self._count = count
        self._cases = cases
        self._endpoint = endpoint
        self._state = cases.webhook(endpoint.url if endpoint else "")
        self._clock = clock
        self._pacing = Pacing(self._state, clock)

    async def round(self) -> None:
        await self._pacing.drain(self._due, self._run_or_log)

    async def _due(self) -> dict[str, Commitment]:
        """By their records."""
        now = self._clock()
        due = await self._cases.errands(now, AT_ONCE)
        if due and (rest := await self._state.rest_left(now)):
            self._pacing.slow_down()
            # An agent's retry may be behind a long backlog.
            due += await self._cases.latest_errands(now, AT_ONCE) if len(due) == AT_ONCE else []
            due = [
                each for each in due if each.called or each.is_sent_again or _waited_enough(each, now, rest)
            ]
        return {each.terms.reference: each for each in due}

    async def _run_or_log(self, listed: Commitment) -> None:
        try:
            await self._run(listed)
        except Exception as error:
            self._pacing.leave_alone(listed.terms.reference)
            log.error("webhook.failed", number=listed.number, reason=reason_of(error))

    async def _run(self, listed: Commitment) -> None:
        """Runs its record's next errand. If another process gets there first, nothing is stored."""
        ledger, now = await self._cases.ledger(listed.terms.reference), self._clock()
        due, at = ledger.next_errand() or (None, now)
        if due is None or at > now:
            # Storing a ledger lists its next errand, and no other.
            await self._store(ledger.amend(), listed)
        elif due.called:
            await self._store(ledger.amend(due.in_doubt(UNHEARD)), due)
        elif self._endpoint is None or due.demo:
            why = "It was made in a demo" if due.demo else "No webhook is set"
            await self._store(ledger.amend(replace(due, errand=None, by_hand=why)), due)
        elif (rest := await self._state.rest_left(now)) and not due.is_sent_again:
            if _waited_enough(due, now, rest):
                await self._turn_away(ledger, due, PUT_OFF)
        elif (was_gone := await self._state.is_gone()) and not due.is_sent_again:
            await self._turn_away(ledger, due, GONE)
        else:
            # If this process dies, the next attempt follows the longest that this one could have taken.
            claimed = replace(due, posted=True, tries=due.tries + 1, sending_until=now + LEASE)
            if claimed.errand == "voided" and not claimed.errand_at:
                claimed = replace(claimed, errand_at=now)
            if await self._store(ledger.amend(claimed), due):
                await self._call(self._endpoint, claimed, was_gone, ends_rest=bool(rest))

    async def _turn_away(self, ledger: Ledger, due: Commitment, why: str) -> None:
        why += _CHECK_FIRST if due.posted else ""
        card = replace(due, errand=None, by_hand=why, turned_away=True, sending_until=None)
        if await self._store(ledger.amend(card), due):
            log.error("webhook.gave_up", number=due.number, errand=due.errand, reason=why)

    async def _call(
        self, endpoint: Endpoint, claimed: Commitment, was_gone: bool, *, ends_rest: bool
    ) -> None:
        key = claimed.number if claimed.errand == "requested" else f"{claimed.number}-void"
        at = claimed.errand_at or claimed.made_at
        trouble = await endpoint.post(key, f"commitment.{claimed.errand}", at, description(claimed))
        about = log.bind(number=claimed.number, errand=claimed.errand, attempt=claimed.tries)
        if trouble:
            about.warning("webhook", trouble=trouble.said, retry_after=trouble.retry_after)
        else:
            about.info("webhook", trouble="")
        self._count(trouble.cause if trouble else "ok")
        try:
            if ends_rest:
                await self._state.end_rest()
            await self._pacing.heed(trouble)
            if was_gone and not (trouble and trouble.is_gone):
                await self._state.set_gone(False)
        finally:
            await self._finish(claimed, trouble)

    async def _finish(self, claimed: Commitment, trouble: Trouble | None) -> None:
        while True:
            ledger = await self._cases.ledger(claimed.terms.reference)
            current = ledger.get(claimed.number)
            if current is None or current.sending_until != claimed.sending_until:
                return
            # An agent or a callback may have ended it meanwhile, and the call's result then says nothing.
            after = self._after(current, trouble) if current.errand == claimed.errand else current
            if await self._store(
                ledger.amend(replace(after, sending_until=None)), claimed, even_if_full=True
            ):
                if after.by_hand:
                    log.error(
                        "webhook.gave_up", number=after.number, errand=claimed.errand, reason=after.by_hand
                    )
                return

    def _after(self, tried: Commitment, trouble: Trouble | None) -> Commitment:
        if not trouble:
            return replace(tried, errand=None)
        if trouble.is_gone:
            why = GONE
        elif (trouble.retry_after or 0) > LONGEST_WAIT.total_seconds():
            why = f"At the webhook, {trouble.said}, with a Retry-After of over four hours"
        elif tried.tries > len(WAITS):
            why = f"After {tried.tries} tries at the webhook, {trouble.said}"
        else:
            return replace(tried, next_try=self._clock() + wait_after(tried.tries, trouble))
        return replace(tried, errand=None, by_hand=why + _CHECK_FIRST)

    async def _store(self, ledger: Ledger, about: Commitment, *, even_if_full: bool = False) -> bool:
        change = Change(about.person, self._clock(), ledgers=(ledger,))
        return await self._cases.store(change, even_if_full=even_if_full) == "done"


def _waited_enough(due: Commitment, now: datetime, rest: timedelta) -> bool:
    """A rest uses up no attempts, so one after another could keep a commitment from agents for ever."""
    return rest > SHORT_REST and now - (due.errand_at or due.made_at) >= LONGEST_WAIT
