"""Prometheus metrics. Each label's values are the book's or the code's, never a customer's."""

import time
from typing import Any

from prometheus_client import Counter, Gauge, Histogram

from adapters.redis.database import Database
from bot.turn import Turn

_SECONDS = (0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, 128)

TURNS = Counter("owed_turns", "Turns committed by this process, by the state after them.", ["state"])
VERDICTS = Counter("owed_verdicts", "Decisions.", ["request", "verdict"])
VIOLATIONS = Counter("owed_violations", "What the guard blocked.", ["kind"])
FALLBACKS = Counter("owed_fallbacks", "Turns in which a model broke a rule, failed or was not asked.")
READER_FALLBACKS = Counter("owed_reader_fallbacks", "Messages that fell to the local reader.", ["cause"])
MODEL_SECONDS = Histogram(
    "owed_model_seconds", "Each call to a model.", ["model", "outcome"], buckets=_SECONDS
)
MODEL_TOKENS = Counter("owed_model_tokens", "As the model's server counts them.", ["model"])
WEBHOOK_CALLS = Counter("owed_webhook_calls", "Each is ok, or has why it failed.", ["outcome"])
CASE_EVENT_CALLS = Counter("owed_case_event_calls", "Each is ok, or has why it failed.", ["outcome"])
CASE_EVENTS_LOST = Counter("owed_case_events_lost", "Those that were given up.")
MAILS = Counter("owed_mails", "Those with a one-time code. Each is ok, or failed.", ["outcome"])
QUEUE_AGE = Gauge("owed_queue_age_seconds", "How long the oldest ticket has waited.", ["queue", "platform"])
READY = Gauge("owed_ready", "1 if that part of this process is in order, as /ready has it.", ["part"])
OPEN_CASES = Gauge("owed_open_cases", "Cases that are not closed.")
UNREPORTED_CASES = Gauge("owed_unreported_cases", "Cases with an event that the helpdesk has yet to get.")
OPEN_COMMITMENTS = Gauge("owed_open_commitments", "Commitments that have not ended.")


def count(turn: Turn) -> None:
    TURNS.labels(turn.conversation.state).inc()
    for decision in turn.decisions:
        VERDICTS.labels(decision.request.name, decision.verdict).inc()
    for violation in turn.violations:
        VIOLATIONS.labels(violation.kind).inc()
    FALLBACKS.inc(bool(turn.violations) or any(call.error for call in turn.calls))
    if cause := turn.heard.fallback:
        READER_FALLBACKS.labels(cause).inc()
    for call in (each for each in turn.calls if each.made):
        MODEL_SECONDS.labels(call.model, "failed" if call.error else "ok").observe(call.seconds)
        MODEL_TOKENS.labels(call.model).inc(max(call.tokens, 0))


def count_webhook_call(outcome: str) -> None:
    WEBHOOK_CALLS.labels(outcome).inc()


def count_case_event_call(outcome: str) -> None:
    CASE_EVENT_CALLS.labels(outcome).inc()


def count_mail(outcome: str) -> None:
    MAILS.labels(outcome).inc()


async def measure(database: Database, platforms: tuple[str, ...]) -> None:
    """The gauges are of the whole service, so every process gives the same."""
    redis: Any = database.direct.redis
    for queue in ("inbox", "outbox"):
        for platform in platforms:
            oldest = await redis.xrange(database.key("work", queue, platform), count=1)
            age = time.time() - int(oldest[0][0].partition("-")[0]) / 1000 if oldest else 0
            QUEUE_AGE.labels(queue, platform).set(max(age, 0))
    OPEN_CASES.set(await redis.zcard(database.key("cases")))
    UNREPORTED_CASES.set(await redis.zcard(database.key("case-events")))
    OPEN_COMMITMENTS.set(await redis.zcard(database.key("commitments")))
