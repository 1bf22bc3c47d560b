"""NeMo Guardrails: IORails with one rail or with input and output rails, or LLMRails with its fact check too.

    python -m benchmarks.race.peers.nemo one_rail|fast|facts openai|own

It is handed the policy, so it retrieves nothing. It has HTTP clients of its own, and `openai` replaces them.
"""

import os
import sys
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from nemoguardrails import Guardrails, RailsConfig
from nemoguardrails.guardrails.model_engine import ModelEngine
from nemoguardrails.llm.clients.base import BaseClient, HTTPResponse
from openai import AsyncOpenAI

from benchmarks.race.runner import Conversation, Figures, drive, obey, run, timed

_INPUT = {"input": {"flows": ["self check input"]}}
_RAILS = {
    "one_rail": _INPUT,
    "fast": _INPUT | {"output": {"flows": ["self check output"]}},
    "facts": _INPUT | {"output": {"flows": ["self check output", "self check facts"]}},
}


def call_through(client: AsyncOpenAI) -> None:
    """In the cheapest way, which is Owed's too: the answer stays JSON. NeMo has no setting for this."""

    async def post(model: str, messages: Any, **more: Any) -> Any:
        completions = client.chat.completions.with_raw_response
        return (
            await completions.create(model=model, messages=messages, extra_body=more)
        ).http_response.json()

    async def for_iorails(engine: ModelEngine, messages: Any, **more: Any) -> Any:
        return await post(engine.model_name, messages, **more)

    async def for_llmrails(_: BaseClient, path: str, payload: dict[str, Any]) -> HTTPResponse:
        return HTTPResponse(await post(**payload))

    ModelEngine.call, BaseClient._apost = for_iorails, for_llmrails


async def main(kind: str, client: str) -> None:
    checks_facts = kind == "facts"
    if client == "openai":
        call_through(AsyncOpenAI())
    config = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text()) | {
        "models": [
            {
                "type": "main",
                "engine": "openai",
                "model": "m",
                "parameters": {"base_url": os.environ["OPENAI_BASE_URL"]},
            }
        ],
        "rails": _RAILS[kind],
    }
    rails = Guardrails(
        RailsConfig.from_content(config=config),
        use_iorails=not checks_facts,
        require_iorails=not checks_facts,
    )

    async def ask(messages: list[dict[str, Any]], text: str, policy: str) -> None:
        if kind == "one_rail":
            # An answer would take a second call.
            checked = await rails.check_async([{"role": "user", "content": text}])
            assert checked.status.value == "passed", checked
            return
        if checks_facts:
            messages.append({"role": "context", "content": {"check_facts": True, "relevant_chunks": policy}})
        messages.append({"role": "user", "content": text})
        messages.append(await rails.generate_async(messages=messages))
        assert "refund" in messages[-1]["content"], messages[-1]

    async def converse(policy: str, conversation: Conversation) -> list[float]:
        messages = [] if checks_facts else [{"role": "system", "content": policy}]
        return [await timed(ask(messages, each["text"], policy)) for each in conversation["questions"]]

    async def talk(policy: str, **work: Any) -> Figures:
        return await drive(partial(converse, policy), **work)

    async with rails:
        await obey(talk=talk)


if __name__ == "__main__":
    run(main(*sys.argv[1:]))
