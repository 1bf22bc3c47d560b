"""What Redis remembers of calls that went wrong. No endpoint is called."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime

from adapters.finding import Finding, warned
from adapters.redis.case_events import CaseEvents
from adapters.redis.webhook import WebhookState
from adapters.webhook import case_sender, sender
from adapters.webhook.pacing import SHORT_REST


async def of_webhook(state: WebhookState) -> AsyncIterator[Finding]:
    if await state.is_gone():
        yield warned(
            sender.GONE, "Set a new OWED_WEBHOOK_URL, or mend this one and run `owed cases retry NUMBER`."
        )
    elif found := await _last_failure(state, "webhook"):
        fix = "Mend that. Owed tries for about four hours, and then gives the commitment to an agent."
        yield warned(found, fix)
    if found := await _long_rest(state, "webhook"):
        fix = "Commitments wait meanwhile. Look at why it is overloaded. Retrying a card ends the wait."
        yield warned(found, fix)


async def of_case_events(events: CaseEvents, url: str) -> AsyncIterator[Finding]:
    """With no URL there may still be events that were given up."""
    state = events.webhook(url)
    if await state.is_gone():
        yield warned(case_sender.GONE, "Mend it or set a new OWED_CASE_EVENTS_URL, and restart a worker.")
    elif found := await _last_failure(state, "helpdesk"):
        yield warned(found, f"Mend that. Owed gives an event up after {case_sender.TRIED_FOR.days} days.")
    if found := await _long_rest(state, "helpdesk"):
        yield warned(found, "Events wait meanwhile. Look at why it is overloaded.")
    if lost := await events.losses():
        last = f"the last at {lost.last_at:%Y-%m-%d %H:%M} UTC, of case {lost.last_case}"
        fix = "The log names each as case_event.gave_up. Mend their tickets from `owed cases show NUMBER`."
        yield warned(f"Events that never reached the helpdesk: {lost.events}, {last}", fix)


async def _last_failure(state: WebhookState, name: str) -> str:
    if not (failure := await state.last_failure()):
        return ""
    at, trouble = failure
    return f"The last call to the {name}, at {at:%Y-%m-%d %H:%M} UTC, failed: {trouble}"


async def _long_rest(state: WebhookState, name: str) -> str:
    if (rest := await state.rest_left(datetime.now(UTC))) <= SHORT_REST:
        return ""
    return f"The {name} has asked for no calls for another {rest.total_seconds():.0f} s (Retry-After)"
