"""NeMo Guardrails with input and output rails: on IORails, or on LLMRails with its fact check.

    python -m benchmarks.race.peers.nemo fast|facts POLICY

It is spared the bare references, and it is handed the policy, so it retrieves nothing.
"""

import asyncio
import os
import sys
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from nemoguardrails import Guardrails, RailsConfig

from benchmarks.race.runner import Conversation, drive, obey, timed


async def main(checks_facts: bool, policy: str) -> None:
    config = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text()) | {
        "models": [
            {
                "type": "main",
                "engine": "openai",
                "model": "m",
                "parameters": {"base_url": os.environ["OPENAI_BASE_URL"]},
            }
        ],
        "rails": {
            "input": {"flows": ["self check input"]},
            "output": {"flows": ["self check output", *["self check facts"] * checks_facts]},
        },
    }
    rails = Guardrails(
        RailsConfig.from_content(config=config),
        use_iorails=not checks_facts,
        require_iorails=not checks_facts,
    )

    async def ask(messages: list[dict[str, Any]], text: str) -> None:
        if checks_facts:
            messages.append({"role": "context", "content": {"check_facts": True, "relevant_chunks": policy}})
        messages.append({"role": "user", "content": text})
        messages.append(await rails.generate_async(messages=messages))
        assert "refund" in messages[-1]["content"], messages[-1]

    async def converse(conversation: Conversation) -> list[float]:
        messages = [] if checks_facts else [{"role": "system", "content": policy}]
        return [await timed(ask(messages, each["text"])) for each in conversation["questions"]]

    async with rails:
        await obey(talk=partial(drive, converse))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1] == "facts", sys.argv[2]))
