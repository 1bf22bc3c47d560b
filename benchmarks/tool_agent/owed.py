"""Owed's side: the customer's messages, and their answers to whatever else it asks."""

from collections.abc import Iterable
from functools import partial

from benchmarks.jobs.conversation import Conversation, Reply
from benchmarks.jobs.retail import pursue, wish_in
from benchmarks.tool_agent.customer import Message, details_of
from benchmarks.tool_agent.model import Model
from benchmarks.tool_agent.reading import reading
from benchmarks.tool_agent.tasks import Task
from bot.ports import Records

MAX_EXTRA = 8
"""Questions that a customer answers before a confirmation, beyond what they had meant to write."""


async def write(talk: Conversation, model: Model, task: Task, messages: Iterable[Message]) -> None:
    """What Owed asks again or besides is answered too. That costs it calls, and the agent none."""

    async def say(message: Message) -> Reply:
        model.answer = partial(reading, task, message)
        return await talk.say(message.text)

    for message in messages:
        for _ in range(MAX_EXTRA if message.confirms else 0):
            if not (answer := _answer_to(talk.turns[-1][1], task)):
                break
            await say(answer)
        if (await say(message))["question"] == "confirm" and message.confirms:
            await say(Message("yes", confirms=message.confirms))


async def press(talk: Conversation, model: Model, task: Task, records: Records) -> None:
    """By buttons. Only an address is typed."""
    for wish in task.wishes:
        typed = [each for each in details_of(wish, in_full=True) if each.name == "new_address"]
        model.answer = partial(
            reading, task, Message("".join(each.sentence for each in typed), details=typed)
        )
        call = {"tool": wish.tool, "arguments": wish.arguments, "commitment": wish.commitment}
        await pursue(talk, await wish_in(call, records))


def _answer_to(reply: Reply, task: Task) -> Message | None:
    wishes = (each for each in task.wishes if [each.request, each.order.get("reference")] == reply["task"])
    for detail in (one for each in wishes for one in details_of(each, in_full=True)):
        if (detail.name, detail.item and detail.item["id"]) == (reply["question"], reply["about"]):
            return Message(detail.sentence, details=[detail])
    return None
