"""When signals call for a person. A signal can flag a conversation, and can never grant anything."""

from collections.abc import Collection

from bot.events import Alarmed
from bot.shortcuts import WANTS_PERSON
from policy.evaluator import escalations
from policy.timeline import Moment

PRIORITIES = ("low", "normal", "high", "urgent")
_GRAVE = frozenset({"distress", "legal_threat"})


def alarm_for(now: Moment, signals: Collection[str], *, has_request: bool = True) -> Alarmed | None:
    if rules := escalations(now, signals):
        grave = _GRAVE.intersection(
            signals, (name for rule in rules for name in rule.when.expression.names())
        )
        urgent = max(rules, key=lambda rule: PRIORITIES.index(rule.priority))
        return Alarmed(
            f"Escalation rule {', '.join(rule.id for rule in rules)}", urgent.priority, bool(grave)
        )
    if "distress" in signals and not has_request:
        return Alarmed("The customer is in distress", "high", quiet=True)
    return WANTS_PERSON if "wants_person" in signals else None
