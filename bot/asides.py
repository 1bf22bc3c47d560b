"""The moves for all that is not an inquiry: small talk, confusion, and calls for a person."""

from dataclasses import replace

from bot.conversation import Conversation
from bot.events import (
    Alarmed,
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
)
from bot.hearing import MAX_LENGTH
from bot.prompts import ask, ask_again, ask_request, offer_agent, rest


def chat(conversation: Conversation, event: Remarked, scene: Scene) -> Step:
    phrase = "okay" if event.remark in ("yes", "no") else event.remark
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
    if conversation.prompt and conversation.prompt.text == scene.voice("menu"):
        # Twice not understood: the same menu again would not help.
        conversation, again = offer_agent(rest(conversation), "offer_agent", scene)
    return conversation, [Say(scene.voice("not_an_answer")), *again]


def not_covered(conversation: Conversation, event: Strayed, scene: Scene) -> Step:
    conversation = replace(rest(conversation), reference=event.reference or conversation.reference)
    conversation, offer = offer_agent(conversation, "offer_agent", scene, public=True)
    return conversation, [Say(scene.voice("not_covered"), public=True), *offer]


def offer_review(conversation: Conversation, event: Event, scene: Scene) -> Step:
    return offer_agent(rest(conversation), "disputed", scene)


def add_to_case(conversation: Conversation, event: Event, scene: Scene) -> Step:
    return rest(conversation), [PointToCase()]


def flag(conversation: Conversation, event: Alarmed, scene: Scene) -> Step:
    reference = next(iter(conversation.inquiry.references), conversation.reference)
    conversation = conversation if event.waits else rest(conversation)
    if (case := conversation.case) is None:
        return conversation, [OpenCase(event, reference)]
    if event.quiet and not case.quiet:
        case = replace(case, reason=f"{case.reason}. {event.reason}", priority=event.priority, quiet=True)
    return replace(conversation, case=case), [PointToCase()]


def give_up(conversation: Conversation, event: Failed, scene: Scene) -> Step:
    """Grants nothing and refuses nothing (G6)."""
    return conversation, [Say(scene.voice("trouble")), Alarmed(event.reason)]
