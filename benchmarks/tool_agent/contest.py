"""Plays each task on both sides, checks that it was finished, and prints what that took."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Sequence
from contextlib import aclosing, nullcontext
from dataclasses import dataclass
from pathlib import Path

from openai import AsyncOpenAI
from tokenizers import Tokenizer

from adapters.logs import configure_logs
from adapters.models.local import LocalReader
from adapters.models.openai_chat import OpenAIChat
from adapters.printing import warn
from adapters.records.source import Source
from adapters.settings import Settings
from benchmarks.gate import RETAIL, Shop
from benchmarks.jobs.conversation import Conversation, conversation
from benchmarks.jobs.scoring import same_words, score
from benchmarks.tool_agent import customer, owed
from benchmarks.tool_agent.agent import Agent, script
from benchmarks.tool_agent.customer import Message
from benchmarks.tool_agent.model import Call, Encode, Model, Usage, open_model, usage_of
from benchmarks.tool_agent.tasks import Task, sample_folder, tasks_in

TASKS = Path(__file__).parents[3] / "shared/data/retail"
TOKENIZER = "HuggingFaceTB/SmolLM3-3B"
"""It has Llama 3's vocabulary, which is kinder to JSON than GPT-2's."""
CACHED_PRICE = 0.1
"""Of a repeated prompt token, as a share of another token's."""
STYLES = {"at once": customer.at_once, "in steps": customer.in_steps}
AGENTS = {"agent": False, "agent with orders": True}
"""Whether all of the customer's orders are in its prompt."""


@dataclass(frozen=True)
class Played:
    task: str
    style: str
    messages: int
    calls: list[Call]
    is_finished: bool
    wrong: int = 0
    """Writes that the task does not expect."""
    transcript: str = ""


def measure(folder: Path | None = None, *, show: bool = False) -> dict[str, float]:
    configure_logs(logging.WARNING)
    folder = folder or (TASKS if TASKS.is_dir() else None)
    tokenizer = Tokenizer.from_pretrained(TOKENIZER)
    print(f"\nRetail tasks from {folder or 'the sample data'}, with tokens by {TOKENIZER}")
    with nullcontext(folder) if folder else sample_folder() as data:
        sides = asyncio.run(play(data, lambda text: tokenizer.encode(text, add_special_tokens=False).ids))
    for side, each in ((side, each) for side, played in sides.items() for each in played):
        if not each.is_finished:
            print(f"NOT FINISHED by {side}: task {each.task}, {each.style}, with {each.wrong} wrong writes")
        if show and each.transcript:
            print(f"Task {each.task}, {each.style}, {len(each.calls)} calls\n{each.transcript}\n")
    return report(sides) | {"tool_agent_on_samples": float(folder is None)}


async def play(folder: Path, encode: Encode) -> dict[str, list[Played]]:
    shop, sides = Shop(folder), defaultdict[str, list[Played]](list)
    every = tasks_in(folder, shop)
    tasks = [each for each in every if each.wishes]
    print(f"{len(tasks)} of {len(every)} tasks ask for a write, and are played")
    async with open_model(encode) as model, AsyncOpenAI(base_url=model.url, api_key="none") as client:
        settings = Settings.model_construct(openai_base_url=model.url)
        records, local = Source(settings, warn, data=folder).for_book(RETAIL), LocalReader(RETAIL, None)
        async with aclosing(OpenAIChat(settings, "m")) as chat:
            for task in tasks:
                for style, writes in STYLES.items():
                    messages = [*writes(task)]
                    async with conversation(RETAIL, records, task.account["id"], local, chat) as talk:
                        await owed.write(talk, model, task, messages)
                    sides["owed"].append(_by_owed(task, style, talk, model))
                    for name, has_orders in AGENTS.items():
                        agent = Agent(client, shop, task, has_orders=has_orders)
                        model.follow(script(messages, has_orders=has_orders))
                        sides[name].append(await _by_agent(task, style, messages, agent, model))
                async with conversation(RETAIL, records, task.account["id"], local, chat) as talk:
                    await owed.press(talk, model, task, records)
                sides["owed by buttons"].append(_by_owed(task, "buttons", talk, model))
    return sides


def _by_owed(task: Task, style: str, talk: Conversation, model: Model) -> Played:
    missing, wrong = score(task.expected, talk.commitments, same_words)
    calls, is_finished = model.take_calls(), not (missing or wrong or talk.handed_over)
    # Or the local reader would have stood in for a call that failed, at no cost.
    assert len(calls) == sum(reply["model_calls"] for _, reply in talk.turns), talk.transcript
    return Played(task.id, style, len(talk.turns), calls, is_finished, len(wrong), talk.transcript)


async def _by_agent(task: Task, style: str, messages: list[Message], agent: Agent, model: Model) -> Played:
    for each in messages:
        await agent.say(each.text)
    expected = [(each.tool, each.arguments) for each in task.wishes if each.commitment]
    wrong = sum(each not in expected for each in agent.writes)
    return Played(task.id, style, len(messages), model.take_calls(), agent.writes == expected, wrong)


def report(sides: dict[str, list[Played]]) -> dict[str, float]:
    """Each side's whole cost is divided by the tasks that it finished."""
    print(f"{'A finished task':<30}finished  messages   calls  prompt  repeated  completion")
    for side, played in sides.items():
        _print_row(side, played)
        for style in STYLES if side in ("owed", "agent") else ():
            _print_row(f"  {style}", [each for each in played if each.style == style])
    found = _ratios(sides["owed"], sides["agent"], "")
    for style in STYLES:
        ours, theirs = ([each for each in sides[side] if each.style == style] for side in ("owed", "agent"))
        found |= _ratios(ours, theirs, f"_{style.replace(' ', '_')}")
    found |= _ratios(sides["owed"], sides["agent with orders"], "_with_orders")
    found |= _ratios(sides["owed by buttons"], sides["agent"], "_by_buttons")
    ours = [*sides["owed"], *sides["owed by buttons"]]
    return found | {"tasks_unfinished": sum(not each.is_finished for each in ours)}


def _print_row(name: str, played: Sequence[Played]) -> None:
    usage, finished = _usage(played)
    messages = sum(each.messages for each in played)
    print(
        f"{name:<30}{f'{finished}/{len(played)}':>8}{messages / finished:10.2f}{usage.calls / finished:8.2f}"
        f"{usage.prompt / finished:8.0f}{usage.repeated / finished:10.0f}{usage.completion / finished:12.0f}"
    )


def _ratios(ours: Sequence[Played], theirs: Sequence[Played], suffix: str) -> dict[str, float]:
    our, their = _costs(ours), _costs(theirs)
    ratios = {f"{name}_vs_tool_agent{suffix}": round(our[name] / their[name], 3) for name in our}
    print("   ".join(f"{name} {each}" for name, each in ratios.items()))
    return ratios


def _costs(played: Sequence[Played]) -> dict[str, float]:
    usage, finished = _usage(played)
    cached = usage.tokens - usage.repeated * (1 - CACHED_PRICE)
    return {"calls": usage.calls / finished, "tokens": usage.tokens / finished, "cached": cached / finished}


def _usage(played: Sequence[Played]) -> tuple[Usage, int]:
    return usage_of([each.calls for each in played]), sum(each.is_finished for each in played)
