"""A turn as the log keeps it (G7), and as `owed chat --json` prints it. Neither has the customer's words."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from pydantic import TypeAdapter

from bot.articles import label_of, name_of
from bot.change import Change, Entry, Words, case_move
from bot.commitments.commitment import description
from bot.conversation import Option, Question
from bot.desk.waiting import first_turn
from bot.dialogue.escalation import PAUSED
from bot.reading.commands import Rate
from bot.reading.logged import logged_reading
from bot.reading.reading import ModelCall, of_kind
from bot.turn import Turn
from bot.typed_apart import set_apart, texts_in_play
from guard.model_wording.draft import Draft
from guard.passage import Passage
from policy.book import ACCOUNT
from policy.evaluate.evaluator import VERSION
from policy.record import account_in

_ONCE_CALLED = {
    "Mumbled": "NotUnderstood", "Strayed": "OffTopic", "Chased": "AskedStatus", "Alarmed": "Escalate",
    "Stumped": "Why", "Asked": "Start", "Remarked": "SmallTalk", "Declined": "Decline", "Accepted": "Confirm",
    "Attested": "Prove", "Linked": "LinkAccount", "Wrote": "Relay", "Misfired": "Unreadable",
    "AskedForMore": "TurnPage", "Failed": "Escalate",
}  # fmt: skip
"""The names that stand in entries of format 1."""
_AWAITED = {
    "reference": "record",
    "withdraw": "confirm",
    "agent": None,
    "code": "proof",
    "code_for": "record",
}

_OF_MODELS = TypeAdapter(tuple[list[ModelCall], list[Draft | None]])


def summary(turn: Turn) -> dict[str, Any]:
    decisions = [decision.as_json() for decision in turn.decisions]
    commitments, question = [*map(description, turn.commitments)], turn.conversation.agenda.question
    return {
        "text": "\n\n".join(post.text for post in turn.posts),
        "buttons": [button.label for post in turn.posts for button in post.buttons],
        "state": turn.conversation.state,
        "decisions": decisions,
        "verdict": decisions[0]["verdict"] if decisions else None,
        "rules": list(turn.rules),
        "sources": [_source(each.passage) for each in turn.said if each.passage],
        "wording": turn.wording,
        "violations": [asdict(violation) for violation in turn.violations],
        "model_calls": sum(call.made for call in turn.calls),
        "commitment": next(iter(commitments), None),
        "commitments": commitments,
        "question": question and _awaited(question),
        "about": question and question.row,
    }


def _source(passage: Passage) -> dict[str, Any]:
    return {name: getattr(passage, name) for name in ("file", "title", "heading", "link", "digest")}


def options_of(turn: Turn) -> list[dict[str, Any]]:
    """All of the open question's, though a channel may page. `send` is a line that picks one."""
    question = turn.conversation.agenda.question
    options = question.options if question else ()
    # A label that is a number would be taken for its own.
    by_label = any(each.label.isdecimal() for each in options)
    return [
        {
            "label": each.label,
            "value": _value(each, options),
            "send": each.label if by_label or isinstance(each.value, bool) else str(number),
        }
        for number, each in enumerate(options, 1)
        if each.means != "more"
    ]


def _value(option: Option, options: Sequence[Option]) -> bool | str:
    if option.value != "":
        return option.value
    if (offer := option.offer) is None:
        return option.means
    is_one_of_several = sum(each.offer.request == offer.request for each in options if each.offer) > 1
    return offer.terms.item or (offer.terms.reference if is_one_of_several else offer.request)


def _awaited(question: Question) -> str | None:
    return question.about[0] if question.kind == "answer" else _AWAITED.get(question.kind, question.kind)


def heard_in(logged: Entry) -> list[str]:
    """The names of an entry's commands."""
    return [_ONCE_CALLED.get(each, each) for each in logged["heard"]]


def change_of(turn: Turn) -> Change:
    message, scene, words = turn.message, turn.scene, turn.words
    conversations, says = (scene.conversation, turn.conversation), (each.say for each in turn.decisions)
    texts = texts_in_play(scene.book, conversations, turn.ledgers.values(), says)
    logged, typed = set_apart(scene.book, entry(turn), texts)
    for_reader = turn.heard.for_reader if words is not None or message.files else None
    return Change(
        message.person,
        scene.now,
        logged,
        Words(words, message.files, for_reader, typed)
        if words is not None or message.files or typed
        else None,
        turn.conversation,
        () if turn.is_draft else turn.posts,
        tuple(each for each in turn.ledgers.values() if each.is_altered),
        holds_typed=True if texts else None,
        waits=turn.waits,
    )


def entry(turn: Turn) -> dict[str, Any]:
    """With its typed text, which `change_of` sets apart."""
    case, heard = turn.conversation.case, None if turn.heard.is_secret else turn.heard.reading
    calls, drafts = _OF_MODELS.dump_python((turn.calls, turn.drafts), mode="json")
    return summary(turn) | {
        "kind": "turn",
        "draft": turn.is_draft,
        "turn": turn.scene.token,
        "at": turn.scene.at.isoformat(),
        "conversation": turn.message.person,
        "case": case and case.number,
        "book": turn.scene.book.digest,
        "language": turn.scene.voice.language,
        "evaluator": VERSION,
        "inputs": [decision.inputs() for decision in turn.decisions],
        "lagging": _lagging(turn),
        "account": turn.conversation.account,
        "reading": heard and logged_reading(heard),
        "fallback": turn.heard.fallback,
        "calls": calls,
        "drafts": drafts,
        "heard": [type(each).__name__ for each in turn.commands],
        "pressed": turn.message.button is not None,
        "secret": turn.heard.is_secret,
        "paused": PAUSED in turn.commands,
        "edit": turn.message.is_edit,
        "again": bool(turn.message.waited_for),
        "first_turn": first_turn(turn.message),
        "rating": _rating(turn),
        "move": case_move(turn.case_before, case),
        "opened_case": turn.opened_case,
        "statuses": {
            each.number: each.status for one in turn.ledgers.values() for each in one.written_commitments
        },
        "demo": turn.scene.oversight.demo,
        "waited": round(turn.scene.waited.total_seconds()),
        "records_down": turn.records_down,
        "attachments": turn.message.attachments,
        "files_sent": len(turn.message.files),
        **_found(turn),
    }


def _found(turn: Turn) -> dict[str, Any]:
    """What the search gave, so that a replay needs no embedding model. A proof must not show in it."""
    found = turn.heard.context.found
    is_shown = found and any(label_of(each) in turn.text for each in found.passages)
    if found is None or (turn.heard.is_secret and not is_shown):
        return {}
    return {"found": {"passages": [*map(name_of, found.passages)], "sure": found.is_sure}}


def _rating(turn: Turn) -> dict[str, Any] | None:
    survey, rated = turn.conversation.survey, of_kind(Rate, turn.commands)
    if not (survey and rated):
        return None
    return {"of": survey.token, "case": survey.case, "is_satisfied": rated[0].is_satisfied}


def _lagging(turn: Turn) -> dict[str, Any]:
    """What the sources still show, where a decision saw what a commitment has set."""
    decided = {each.record.reference.upper() for each in turn.decisions if each.record}
    return {
        ACCOUNT if account_in(reference) else reference: ledger.lag.facts(())
        for reference, ledger in turn.ledgers.items()
        if ledger.lag.pending and (reference in decided or (decided and account_in(reference)))
    }


def fell_back(logged: Entry) -> bool:
    """Whether a model broke a rule or failed, so that the book's wording or the local reader served."""
    return bool(logged["violations"]) or any(call["error"] for call in logged["calls"])
