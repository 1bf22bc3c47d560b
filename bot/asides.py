"""The moves for all that is not an inquiry: small talk, confusion, and calls for a person."""

from dataclasses import replace

from bot.conversation import Conversation
from bot.events import (
    Alarmed,
    Chased,
    Event,
    Failed,
    Misfired,
    OpenCase,
    PointToCase,
    Remarked,
    Say,
    Scene,
    Step,
    Strayed,
    Trace,
    Traced,
    Wrote,
)
from bot.hearing import MAX_LENGTH
from bot.offers import report
from bot.prompts import ask, ask_again, ask_request, offer_agent, rest
from bot.references import MAX_REFERENCES


def chat(conversation: Conversation, event: Remarked, scene: Scene) -> Step:
    phrase: str = "okay" if event.remark in ("yes", "no") else event.remark
    inquiry = conversation.inquiry
    if event.remark == "yes" and (inquiry.wait or any(each.asks == "after" for each in inquiry.events)):
        # They may think that they have agreed to something.
        phrase = "only_supposed"
    return conversation, [Say(scene.voice(phrase), public=True)]


def chat_and_wait(conversation: Conversation, event: Remarked, scene: Scene) -> Step:
    if event.remark in ("thanks", "goodbye"):
        return chat(conversation, event, scene)
    conversation, again = ask_again(conversation, scene)
    return conversation, [Say(scene.voice("bot")), *again] if event.remark == "bot" else again


def chat_while_flagged(conversation: Conversation, event: Remarked, scene: Scene) -> Step:
    """A "hello?" from someone who waits is a question about the wait."""
    return (add_to_case if event.remark == "greeting" else chat)(conversation, event, scene)


def let_go(conversation: Conversation, event: Event, scene: Scene) -> Step:
    if conversation.prompt and (number := conversation.prompt.about or "") in conversation.commitments:
        conversation, offer = offer_agent(rest(conversation), "offer_agent", scene)
        return conversation, [Say(scene.voice("cannot_withdraw", number=number)), *offer]
    return rest(conversation), [Say(scene.voice("okay"), public=True)]


def explain(conversation: Conversation, event: Misfired, scene: Scene) -> Step:
    text = scene.voice(event.kind, limit=scene.voice.show(MAX_LENGTH))
    return conversation, [Say(text, public=True)]


def offer_menu(conversation: Conversation, event: Event, scene: Scene) -> Step:
    return ask_request(rest(conversation), scene.voice("menu"), scene, public=True)


def want_reference(conversation: Conversation, event: Event, scene: Scene) -> Step:
    text = scene.voice("not_a_reference", record=scene.voice.text(scene.book.record.called))
    return ask(conversation, "awaiting_reference", text, scene)


def want_answer(conversation: Conversation, event: Event, scene: Scene) -> Step:
    conversation, again = ask_again(conversation, scene)
    return conversation, [Say(scene.voice("not_an_answer")), *again]


def not_covered(conversation: Conversation, event: Strayed, scene: Scene) -> Step:
    conversation = replace(rest(conversation), reference=event.reference or conversation.reference)
    conversation, offer = offer_agent(conversation, "offer_agent", scene, public=True)
    return conversation, [Say(scene.voice("not_covered"), public=True), *offer]


def trace(conversation: Conversation, event: Chased, scene: Scene) -> Step:
    """A second press of one offer's button leaves the next offer standing."""
    references = {number: conversation.commitments[number] for number in event.numbers}
    if conversation.stage == "awaiting_confirmation":
        conversation, again = ask_again(conversation, scene)
        return conversation, [Trace(references), *again]
    return rest(conversation), [Trace(references)]


def tell_status(conversation: Conversation, event: Traced, scene: Scene) -> Step:
    return conversation, [report(each, scene.voice) for each in event.commitments]


def relay(conversation: Conversation, event: Wrote, scene: Scene) -> Step:
    case = conversation.case
    assert case
    since = case.waiting_since or (scene.now if event.awaits_reply else None)
    mentioned = tuple(dict.fromkeys((*event.references, *case.mentioned)))[:MAX_REFERENCES]
    reference = case.reference or next(iter(event.references), None)
    case = replace(case, waiting_since=since, reference=reference, mentioned=mentioned)
    return replace(conversation, case=case), []


def add_to_case(conversation: Conversation, event: Event, scene: Scene) -> Step:
    return rest(conversation), [PointToCase()]


def flag(conversation: Conversation, event: Alarmed, scene: Scene) -> Step:
    reference = next(iter(conversation.inquiry.references), conversation.reference)
    conversation = replace(conversation if event.waits else rest(conversation), misheard=0, violations=0)
    cause = [Say(scene.voice(event.phrase), public=True)] if event.phrase else []
    case = conversation.case
    if case is None or not conversation.is_flagged:
        return conversation, [*cause, OpenCase(event, reference)]
    case = replace(case.raised(event.reason, event.priority, scene.now), quiet=case.quiet or event.quiet)
    return replace(conversation, case=case), [*cause, PointToCase()]


def give_up(conversation: Conversation, event: Failed, scene: Scene) -> Step:
    """Grants nothing and refuses nothing (G6)."""
    return conversation, [Say(scene.voice("trouble")), Alarmed(event.reason)]
