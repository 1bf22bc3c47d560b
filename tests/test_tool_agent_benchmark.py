"""The contest with a tool-calling agent, on sample tasks, with a word for a token."""

import json

import pytest
from openai import AsyncOpenAI

from benchmarks.gate import Shop
from benchmarks.tool_agent import customer
from benchmarks.tool_agent.agent import Agent, script
from benchmarks.tool_agent.contest import play, report
from benchmarks.tool_agent.model import Call, Usage, open_model, usage_of
from benchmarks.tool_agent.tasks import sample_folder, tasks_in

RETURN, EXCHANGE, FORBIDDEN, MOVED = "2", "3", "6", "7"


@pytest.fixture
def folder():
    with sample_folder() as found:
        yield found


def keep(folder, *ids):
    file = folder / "tasks.jsonl"
    lines = [each for each in file.read_text().splitlines() if json.loads(each)["id"] in ids]
    file.write_text("\n".join(lines))
    return file


async def test_both_sides_finish_and_the_agent_makes_no_call_that_it_could_do_without(folder):
    keep(folder, EXCHANGE, FORBIDDEN, MOVED)
    sides = await play(folder, str.split)
    assert all(each.is_finished for played in sides.values() for each in played)
    calls = {side: {(each.task, each.style): len(each.calls) for each in sides[side]} for side in sides}
    # The order, both products together, the confirmation, the write, and the last reply.
    assert calls["agent"][EXCHANGE, "at once"] == 5
    assert calls["agent with orders"][EXCHANGE, "at once"] == 4
    assert calls["owed"][FORBIDDEN, "at once"] == 1
    assert calls["owed by buttons"][EXCHANGE, "buttons"] == 0


async def test_a_task_that_owed_ends_otherwise_is_counted_as_unfinished(folder):
    file = keep(folder, RETURN, FORBIDDEN)
    file.write_text(file.read_text().replace("101.90", "101.91"))
    sides = await play(folder, str.split)
    assert [each.wrong for each in sides["owed"] if not each.is_finished] == [1, 1]
    assert report(sides)["tasks_unfinished"] == 3


@pytest.mark.parametrize(("looks_up", "writes"), [(True, 1), (False, 0)])
async def test_the_agent_can_use_only_ids_that_it_has_been_shown(folder, looks_up, writes):
    keep(folder, RETURN)
    (task,) = tasks_in(folder, shop := Shop(folder))
    messages = [*customer.at_once(task)]
    async with open_model(str.split) as model, AsyncOpenAI(base_url=model.url, api_key="none") as client:
        model.follow(script(messages, has_orders=not looks_up))
        agent = Agent(client, shop, task, has_orders=False)
        for each in messages:
            await agent.say(each.text)
    assert len(agent.writes) == writes


def test_a_cache_holds_the_start_of_every_prompt_and_a_conversations_own_past():
    conversations = [[Call("abx", 1), Call("abxyz", 1)], [Call("abq", 2)]]
    assert usage_of(conversations) == Usage(calls=3, prompt=11, repeated=2 + 3 + 2, completion=4)
