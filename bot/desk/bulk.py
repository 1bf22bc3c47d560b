"""Closing many cases at once. Each is closed as by itself, so each is logged and its customer is told."""

import re
from dataclasses import replace

from bot.desk.actions import Action, Subject
from bot.desk.commands import SPAN
from bot.desk.desk import Desk, Repeated
from bot.desk.pages import Line, Page
from bot.desk.refusal import Refusal

MOST = 100

_BETWEEN = re.compile(r"[\s,;.]|\band\b")


async def close_many(desk: Desk, action: Action) -> Page:
    if desk.oversight.has_leads and not action.agent.is_lead:
        raise Refusal("Only a lead can close several cases at once.")
    closed, left = [], []
    for number in _numbers(action.text):
        subject = Subject("case", str(number))
        try:
            case = await desk.store.case(subject.number)
            if case.priority == "urgent" and case.status != "closed":
                raise Refusal(f"Case {number} is urgent, so close it by itself.")
            await desk.act(replace(action, id=f"{action.id}:{number}", subject=subject, text=""))
        except Repeated:
            closed.append(subject.number)
        except Refusal as refusal:
            left.append(Line("Skipped", str(refusal)))
        else:
            closed.append(subject.number)
    return Page((Line(f"Closed {len(closed)}", ", ".join(closed) or "none"), *left))


def _numbers(text: str) -> list[int]:
    if _BETWEEN.sub("", SPAN.sub(" ", text)):
        raise Refusal("Nothing was closed. To close several cases, give only their numbers, as in 3 5 8-12.")
    spans = [range(int(first), int(last or first) + 1) for first, last in SPAN.findall(text)]
    if not all(spans):
        raise Refusal("Nothing was closed: a range goes from the lower number to the higher.")
    if sum(map(len, spans)) > MOST:
        raise Refusal(f"Nothing was closed: at most {MOST} cases can be closed at once.")
    return [*dict.fromkeys(number for span in spans for number in span)]
