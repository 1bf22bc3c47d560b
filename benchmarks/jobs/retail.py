"""The retail tasks by buttons: a driver knows the customer's wishes, and there is no model.

    python -m benchmarks.jobs.retail FOLDER

FOLDER has tasks.jsonl and the book's data. The last line is JSON.
"""

import argparse
import asyncio
import json
import logging
from pathlib import Path
from typing import Any

from adapters.logs import configure_logs
from adapters.models.local import LocalReader
from adapters.printing import warn
from adapters.records.source import Source
from adapters.settings import read_settings
from benchmarks.jobs.conversation import Conversation, Reply, conversation, read_tasks
from benchmarks.jobs.scoring import Commitment, expected_in, score
from bot.ports import Records
from policy import load_book

MAX_TURNS = 30
"""For one wish."""
_REQUESTS = {"exchange_delivered_order_items": "exchange", "modify_pending_order_items": "change_items"}


async def wish_in(call: dict[str, Any], records: Records) -> Commitment:
    """A call that the policy forbids has no commitment, and is asked for all the same."""
    if wish := call["commitment"]:
        return dict(wish)
    given = call["arguments"]
    order = await records.find(given["order_id"])
    assert order
    left, picked = [*order["items"]], []
    for variant in given["item_ids"]:
        picked.append(left.pop([each["variant"] for each in left].index(variant))["id"])
    replacement = dict(zip(picked, given["new_item_ids"], strict=True))
    answers = {"picked": picked, "replacement": replacement, "pay_with": given["payment_method_id"]}
    return {"act": _REQUESTS[call["tool"]], "record": given["order_id"], "answers": answers}


async def pursue(talk: Conversation, wish: Commitment) -> None:
    """It picks what it wants, types it if no option has it, and gives up when that does not help."""
    await talk.say("help")
    reply, asked = await talk.pick(wish["act"]), set[object]()
    for _ in range(MAX_TURNS):
        if reply is None or reply["question"] is None:
            return
        if reply["question"] == "confirm":
            # It agrees to whatever is read back, so that a wrong offer becomes a wrong commitment.
            await talk.say("yes")
            return
        if (question := (reply["question"], reply["about"])) in asked:
            break
        asked.add(question)
        wanted = _wanted(wish, reply)
        reply = await talk.pick(*wanted) or await talk.say(", ".join(wanted))
    await talk.say("never mind")


def _wanted(wish: Commitment, reply: Reply) -> list[str]:
    answer = wish["record"] if reply["question"] == "record" else wish["answers"][reply["question"]]
    answer = answer[reply["about"]] if isinstance(answer, dict) else answer
    return answer if isinstance(answer, list) else [answer]


async def main(folder: Path) -> None:
    configure_logs(logging.WARNING)
    book, tasks = load_book("retail"), read_tasks(folder)
    records, reader = Source(read_settings(), warn, data=folder).for_book(book), LocalReader(book, None)
    totals = {"tasks": len(tasks), "exact": 0, "wrong_commitments": 0, "handed_over": 0, "turns": 0}
    for task in tasks:
        async with conversation(book, records, task["account"], reader) as talk:
            for call in task["calls"]:
                await pursue(talk, await wish_in(call, records))
        missing, wrong = score(expected_in(task), talk.commitments)
        if missing or wrong:
            print(f"Task {task['id']}: {len(missing)} missing, {len(wrong)} wrong\n{talk.transcript}\n")
        totals["exact"] += not (missing or wrong)
        totals["wrong_commitments"] += len(wrong)
        totals["handed_over"] += talk.handed_over
        totals["turns"] += len(talk.turns)
    print(json.dumps(totals | {"tasks_with_no_call": sum(not each["calls"] for each in tasks)}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    asyncio.run(main(parser.parse_args().folder))
