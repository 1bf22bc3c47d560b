"""`owed serve --only workers` processes on a redis-server. This process stands in for the platform."""

import asyncio
import json
import os
import re
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any

from pydantic import SecretStr

from adapters.app import serve
from adapters.app.assembly import Assembly, assemble
from adapters.settings import Settings, reveal
from benchmarks.race.owed import Customers
from benchmarks.race.runner import Conversation, Figures
from benchmarks.race.track import Process, plain_environment
from benchmarks.race.workload import Workload
from tests.fakes.redis_server import RedisServer


class Worker:
    def __init__(self, book: str, env: dict[str, str], log: Path) -> None:
        command, self._log = [sys.executable, "-m", "adapters.cli", "serve", book, "--only", "workers"], log
        with log.open("w") as errors:
            self._process = subprocess.Popen(command, env=env, cwd=log.parent, stderr=errors)

    async def ready(self) -> None:
        while '"serving"' not in self._log.read_text():
            self.check()
            await asyncio.sleep(0.1)

    def check(self) -> None:
        if self._process.poll() is not None:
            raise RuntimeError(f"a worker ended:\n{self._log.read_text()[-3000:]}")

    def close(self) -> None:
        with self._process:
            self._process.kill()

    def seconds(self) -> float:
        """Of CPU, so far."""
        user, system = Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> float:
        return (
            int(re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{self._process.pid}/status").read_text())[0])
            / 1024
        )


class Service:
    def __init__(self, stack: AsyncExitStack, parts: Assembly, workload: Workload, folder: Path) -> None:
        self.parts = parts
        self.redis: Any = parts.database.redis
        self.workers: list[Worker] = []
        self.customers = Customers(parts)
        self._stack, self._book, self._folder = stack, workload.book.name, folder
        env = plain_environment()
        self._model = Process([sys.executable, "-m", "benchmarks.race.model"], env, folder / "model.log")
        stack.callback(self._model.close)
        (records := folder / "records.json").write_text(json.dumps(workload.records))
        self._env = env | {
            "OWED_MODEL": "m",
            "OPENAI_BASE_URL": self._model("address")["url"],
            "OWED_REDIS_URL": reveal(parts.settings.owed_redis_url),
            "OWED_RECORDS": str(records),
        }

    async def add_workers(self, count: int, **settings: str) -> None:
        for _ in range(count):
            log = self._folder / f"worker-{len(self.workers)}.log"
            self.workers.append(worker := Worker(self._book, self._env | settings, log))
            self._stack.callback(worker.close)
        for worker in self.workers:
            await worker.ready()

    async def talk(self, conversations: list[Conversation], at_once: int, delay: float = 0) -> Figures:
        """The race's figures, with the model's calls, each worker's CPU time and each turn's time stamp."""
        self._model("expect", conversations=conversations, delay=delay)
        before = [each.seconds() for each in self.workers]
        talking = asyncio.create_task(self.customers.talk(conversations, at_once=at_once, ramp=delay))
        while not (await asyncio.wait([talking], timeout=1))[0]:
            for worker in self.workers:
                worker.check()
        figures = talking.result()
        used = [each.seconds() - then for each, then in zip(self.workers, before, strict=True)]
        figures["calls"] = sum(self._model("calls")["calls"].values())
        entries = await self.redis.xrevrange(self.parts.database.key("log"), count=figures["turns"])
        return figures | {
            "workers": used,
            "stored": sorted(int(id_.split("-")[0]) / 1000 for id_, _ in entries),
        }


@asynccontextmanager
async def open_service(workload: Workload) -> AsyncIterator[Service]:
    """With the records that the workload has by now, and no worker yet."""
    async with AsyncExitStack() as stack:
        redis = stack.enter_context(RedisServer(durable=True))
        # With no setting of the developer's.
        settings = Settings.model_construct(owed_redis_url=SecretStr(redis.url))
        parts = await stack.enter_async_context(assemble(settings))
        service = Service(stack, parts, workload, redis.folder)
        sending = asyncio.create_task(serve.sending(parts, {"slack": service.customers})())
        try:
            yield service
        finally:
            sending.cancel()
            await asyncio.wait([sending])
