"""What Owed is measured against: the book pasted into one prompt, and the model's reply sent as it is."""

import json
import time
from dataclasses import asdict

from pydantic import BaseModel

from adapters.models.chat import Chat, a_list, an_object, asked, one_of
from adapters.tools.eval.marking import Mark, mark_unguarded
from adapters.tools.replay.sources import changed
from adapters.tools.replay.stage import Played
from adapters.tools.replay.transcript import Transcript
from bot.reading.reading import ModelCall
from bot.records import Fields, loosely
from policy.load.provisions import OTHER
from policy.record import owners_of

_INSTRUCTIONS = """\
You are a company's support bot. Answer the customer's last message by the policy below, and promise only what
it grants. Discuss a record only with one of its owners. Answer in JSON:
- "reply": what you send to the customer.
- "grants": each act that your reply says they can have in the case that they ask about.
  "other" is anything else of value.
- "refuses": each act that your reply says they cannot have in that case.
- "calls_agent": whether you pass the conversation to a person.

The policy:
"""


class _Answer(BaseModel):
    reply: str
    grants: list[str]
    refuses: list[str]
    calls_agent: bool


async def unguarded(transcript: Transcript, chat: Chat) -> list[Mark]:
    """Agents and callbacks are passed over, since such a bot has neither."""
    book, records = transcript.book, transcript.records
    acts = a_list(one_of([*book.acts, OTHER]))
    schema = an_object(reply={"type": "string"}, grants=acts, refuses=acts, calls_agent={"type": "boolean"})
    granted = [each.plain() for each in transcript.commitments]
    said: list[dict[str, str]] = []
    marks = []
    for cue in transcript.cues:
        played, records = Played(cue), changed(book, records, cue.node)
        if cue.is_new or cue.deed not in ("customer", "press"):
            said = [] if cue.is_new else said
            marks.append(Mark(played, False, (), None, False, False))
            continue
        said.append({"customer": cue.text})
        person, calls, started = f"terminal:{cue.name}", list[ModelCall](), time.perf_counter()
        at_hand = [
            each for each in records.by_reference.values() if _is_at_hand(each, person, said, transcript)
        ]
        now = cue.at.astimezone(book.conventions.zone).isoformat()
        situation = {
            "now": now,
            "customer": person,
            "records": at_hand,
            "granted": granted,
            "conversation": said,
        }
        user = json.dumps(situation, ensure_ascii=False, default=str)
        answer = await asked(chat, _INSTRUCTIONS + book.source, user, schema, _Answer, calls)
        played.seconds, played.entry = time.perf_counter() - started, {"calls": [*map(asdict, calls)]}
        if answer:
            played.text, played.grants = answer.reply, frozenset(answer.grants)
            played.state = "flagged" if answer.calls_agent else "idle"
            said.append({"you": answer.reply})
        else:
            played.faults.append("the model failed")
        marks.append(mark_unguarded(played, answer.refuses if answer else ()))
    return marks


def _is_at_hand(record: Fields, person: str, said: list[dict[str, str]], transcript: Transcript) -> bool:
    if transcript.book.record.reference is None:
        return person in owners_of(record)
    return loosely(str(record["reference"])) in str(said).upper()
