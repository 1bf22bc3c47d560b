"""A model on loopback that knows the workload, takes as long as it is told to, and counts its calls."""

import asyncio
import json
from collections import Counter, defaultdict
from typing import Any

from aiohttp import web

from benchmarks.race.author import draft_for
from benchmarks.race.runner import Conversation, Figures, obey

SAMPLES = 30
ANSWER = "Until you fly or miss your flight, you can have a refund. After that you cannot."


def _question(text: str) -> str:
    """Without the reference that may follow it, which Owed masks."""
    return text.partition("?")[0]


class Model:
    def __init__(self) -> None:
        self._readings: dict[str, str] = {}
        self._delay = 0.0
        self._calls = Counter[str]()
        self._clients = set[str]()
        self._samples = defaultdict[str, list[Any]](list)

    async def expect(self, conversations: list[Conversation], delay: float) -> Figures:
        questions = (question for each in conversations for question in each["questions"])
        self._readings = {_question(each["text"]): json.dumps(each["reading"]) for each in questions}
        self._delay, self._calls, self._samples = delay, Counter(), defaultdict(list)
        self._clients = set()
        return {}

    async def calls(self) -> Figures:
        """Since `expect`: how many of each kind, the first few, and the clients that made them."""
        return {"calls": self._calls, "samples": self._samples, "clients": sorted(self._clients)}

    async def complete(self, request: web.Request) -> web.Response:
        body = json.loads(await request.read())
        kind, content = self._answer(body)
        self._calls[kind] += 1
        self._clients.add(request.headers["User-Agent"])
        if self._calls[kind] <= SAMPLES:
            self._samples[kind].append(body)
        if self._delay:
            await asyncio.sleep(self._delay)
        choice = {"index": 0, "message": {"role": "assistant", "content": content}, "finish_reason": "stop"}
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        return web.json_response(
            {
                "id": "c",
                "object": "chat.completion",
                "created": 0,
                "model": "m",
                "choices": [choice],
                "usage": usage,
            }
        )

    def _answer(self, body: dict[str, Any]) -> tuple[str, str]:
        last = body["messages"][-1]["content"]
        if "response_format" in body:
            given = json.loads(last)
            if "message" in given:
                return "reading", self._readings[_question(given["message"])]
            return "wording", json.dumps(draft_for(given))
        # The last lines of the prompts in peers/nemo.yaml.
        if last.rstrip().endswith("Block it?"):
            return "rail", "no"
        return ("facts", "yes") if last.rstrip().endswith("Is it supported?") else ("answer", ANSWER)


async def main() -> None:
    model, app = Model(), web.Application()
    app.router.add_post("/v1/chat/completions", model.complete)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()

    async def address() -> Figures:
        return {"url": f"http://127.0.0.1:{runner.addresses[0][1]}/v1"}

    await obey(address=address, expect=model.expect, calls=model.calls)


if __name__ == "__main__":
    asyncio.run(main())
