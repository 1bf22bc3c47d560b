"""An agent checks a proof that the customer has given them, and is told only whether it is right (G5)."""

import re
from collections.abc import Sequence

from bot.change import Change, Entry
from bot.desk.actions import ActionContext, CaseRecord
from bot.desk.entries import is_message
from bot.desk.events import ProofChecked
from bot.desk.handover import vouched
from bot.desk.refusal import Refusal
from bot.identity.proof import MAX_TRIES, proof_of, proves
from bot.records import key_of, meant_by
from policy.mistakes import quoted

_RECORD = re.compile(r"\brecord ?= ?(\S+)", re.IGNORECASE)


def record_in(text: str) -> str | None:
    return found[1] if (found := _RECORD.search(text)) else None


def with_their_words(text: str, entries: Sequence[Entry]) -> str:
    """With no proof given, it is the customer's last message to an agent."""
    if _RECORD.sub("", text).strip():
        return text
    last = next((each for each in reversed(entries) if is_message(each)), None)
    if not (last and "Relay" in last["heard"] and last["words"]):
        raise Refusal("Their last message was not written to an agent. Give the proof, as in: !proof Smith")
    return f"{text} {last['words'].replace('=', ' ')}"


def check(context: ActionContext) -> Change:
    book, agent, case, on = context.book, context.action.agent, context.case, _record(context)
    reference = key_of(on.source)
    if on.is_theirs:
        raise Refusal(f"{reference} has been shown to be this customer's already.")
    if not proof_of(book, on.source):
        raise Refusal(f"{reference} has no proof to check against. Its owner must link their account.")
    if case.wrong_proofs >= MAX_TRIES:
        raise Refusal(f"{MAX_TRIES} proofs have been wrong in this case, so no more are checked.")
    is_right = proves(book, on.source, _RECORD.sub("", context.action.text))
    conversation, _ = context.step(ProofChecked(agent, context.at, reference, is_right))
    wrong = f"wrong ({case.wrong_proofs + 1} of {MAX_TRIES}). A bare !proof checks only their last message"
    result = "right, so it is shown to be theirs" if is_right else wrong
    return context.change(
        f"{agent.name} checked a proof for {reference}. It is {result}.",
        vouched(conversation, reference) if is_right else conversation,
        proof={"record": reference, "is_right": is_right},
    )


def _record(context: ActionContext) -> CaseRecord:
    found = {key_of(each.source): each for each in context.case_records if not each.record.is_account}
    if named := record_in(context.action.text):
        if (key := meant_by(named, found)) is None:
            raise Refusal(f"There is no record {quoted(named)}.")
        return found[key]
    candidates = {key: each for key, each in found.items() if not each.is_theirs} or found
    if len(candidates) != 1:
        among = f" It may be {' or '.join(candidates)}." * bool(candidates)
        raise Refusal(f"Name the record, as in: !proof record=REFERENCE Smith.{among}")
    return next(iter(candidates.values()))
