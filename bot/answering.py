"""Answers an inquiry on records that the customer may hear of."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from bot.conversation import Conversation, Inquiry, Option
from bot.escalation import alarm_for
from bot.events import Alarmed, Effect, Say, Scene, Step
from bot.prompts import ask, ask_question, named_option, offer_agent, rest
from bot.reading import usable_answers
from guard import Violation, plain_wording
from guard.plan import check_plan, check_promises
from policy import Decision, Record, decide
from policy.book import Request
from policy.evaluator import present
from policy.types import KEY, LABEL, Unknown

MAX_DELAY = timedelta(minutes=5)
"""A message that waited longer is not refused for something that may have happened meanwhile."""

_DOUBTS = {
    "assumption": "The record breaks an assumption",
    "referred": "A rule refers this to an agent",
    "conflict": "The rules conflict",
    "missing": "The record lacks a fact",
}


def answer(conversation: Conversation, records: Sequence[Record | None], scene: Scene) -> Step:
    """Each request on each record, until one needs a question answered first."""
    book, voice, inquiry = scene.book, scene.voice, conversation.inquiry
    effects: list[Effect] = []
    alarms: list[Alarmed] = []
    offers: list[str] = []
    uncovered = any(request not in book.requests for request in inquiry.requests)
    for record in records:
        reference = record.reference.upper() if record else ""
        if record:
            conversation = replace(conversation, reference=reference)
        if alarm := record and alarm_for(present(book, record, at=scene.at), inquiry.signals):
            if alarm.quiet:
                return rest(conversation), [*effects, alarm]
            alarms += [] if conversation.case else [alarm]
        told: list[Decision] = []
        for request in inquiry.requests:
            if request not in book.requests or (reference, request) in inquiry.done:
                continue
            decision, violations, followed = _decide(inquiry, request, record, scene)
            inquiry = replace(inquiry, promises=())
            conversation = conversation.naming("item", _items(record, decision.request, scene))
            effects += [decision, *violations]
            if alarm := _doubt(decision):
                effects.append(Say(plain_wording(decision, voice.language).text))
                alarms.append(alarm)
            elif _overtaken(decision, scene):
                effects.append(Say(voice("waited")))
                alarms.append(
                    Alarmed("A refusal rests on a fact that may have changed while the message waited")
                )
            elif question := decision.question or decision.standing_now.question:
                conversation, asked = _ask(replace(conversation, inquiry=inquiry), question, decision, scene)
                return conversation, [*effects, *(replace(each, waits=True) for each in alarms[:1]), *asked]
            else:
                wording = plain_wording(decision, voice.language)
                if not any(_covers(earlier, decision) for earlier in told):
                    effects.append(Say(wording.text, wording.rules, public=record is None, decision=decision))
                told.append(decision)
                uncovered |= not followed
                offers += _offers(decision)
            inquiry = replace(inquiry, done=(*inquiry.done, (reference, request)))
        if record is not records[-1]:
            inquiry = replace(
                inquiry, say={name: each for name, each in inquiry.say.items() if name != "item"}
            )

    conversation = rest(replace(conversation, inquiry=inquiry))
    if alarms:
        return conversation, [*effects, alarms[0]]
    public = not any(records)
    if uncovered:
        effects.append(Say(voice("rest_not_covered"), public=public))
    if "disputes_record" in inquiry.signals:
        offers.insert(0, "disputed")
    if uncovered or {"distress", "legal_threat", "public_threat"}.intersection(inquiry.signals):
        offers.append("offer_agent")
    if offers:
        conversation, offered = offer_agent(conversation, offers[0], scene, public=public)
        effects += offered
    return conversation, effects


def _decide(
    inquiry: Inquiry, request: str, record: Record | None, scene: Scene
) -> tuple[Decision, list[Violation], bool]:
    """The decision, what the model got wrong, and whether its plan could be followed."""
    book = scene.book
    asked = book.requests[request]
    per = book.per(asked)
    say = usable_answers(book, inquiry.say) | _item(inquiry, _items(record, asked, scene), scene)
    plan = check_plan(present(book, record, at=scene.at, say=say, per=per), inquiry.events, inquiry.wait)
    violations = [*plan.violations, *check_promises(book, inquiry.promises, plan.moments)]
    decision = decide(book, request, record, at=scene.at, plan=plan.steps, say=say)
    claim = book.questions.get(decision.standing_now.question or "")
    if claim and claim.is_claim and claim.type.kind == "bool" and decision.verdict == "refused":
        # What they asked about is settled. The other side can be told as a condition, with no question.
        supposed = decide(book, request, record, at=scene.at, plan=plan.steps, say=say | {claim.name: True})
        if supposed.standing_now.verdict == "owed_if":
            decision = supposed
    return decision, violations, not plan.violations


def _items(record: Record | None, request: Request, scene: Scene) -> list[Option]:
    per = scene.book.per(request)
    items = record.facts[per] if record and per else ()
    return [] if isinstance(items, Unknown) else [Option(item[LABEL], "item", item[KEY]) for item in items]


def _item(inquiry: Inquiry, options: list[Option], scene: Scene) -> dict[str, bool | str]:
    picked = next((option for option in options if option.value == inquiry.say.get("item")), None)
    picked = picked or named_option(options, scene.text)
    return {"item": picked.value} if picked else {}


def _ask(conversation: Conversation, question: str, decision: Decision, scene: Scene) -> Step:
    if "item" in decision.say:
        say = {**conversation.inquiry.say, "item": str(decision.say["item"])}
        conversation = replace(conversation, inquiry=replace(conversation.inquiry, say=say))
    if question != "item":
        return ask_question(conversation, scene.book.questions[question], scene)
    options = _items(decision.record, decision.request, scene)
    return ask(conversation, "awaiting_answer", scene.voice("which_item"), scene, options)


def _covers(earlier: Decision, decision: Decision) -> bool:
    """Whether the earlier answer has already offered this act, in place of the one that it refused."""
    return (
        not earlier.standing_now.is_owed
        and decision.standing_now.is_owed
        and decision.request.act in earlier.request.acts
        and set(plain_wording(decision).rules) <= set(plain_wording(earlier).rules)
    )


def _doubt(decision: Decision) -> Alarmed | None:
    for standing in (decision.standing, decision.standing_now):
        if standing.doubt:
            return Alarmed(f"{_DOUBTS[standing.doubt]}: {', '.join(standing.about or standing.rules)}")
    return None


def _overtaken(decision: Decision, scene: Scene) -> bool:
    now = decision.standing_now
    return scene.waited > MAX_DELAY and now.verdict == "refused" and bool(decision.moments[0].behind(now))


def _offers(decision: Decision) -> list[str]:
    """Nobody is left with a no and nowhere to go."""
    now = decision.moments[0]
    if decision.verdict == "not_covered":
        return ["offer_agent"]
    if decision.standing_now.verdict == "refused" and not any(
        now.standing(act).is_owed for act in decision.request.acts
    ):
        return ["offer_review"]
    return []
