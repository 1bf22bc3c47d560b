"""The benchmark of scale, on a few conversations. Nothing here is timed."""

from benchmarks.race.workload import Workload
from benchmarks.scale.conversations import copy_open
from benchmarks.scale.service import open_service
from benchmarks.scale.workers import steady_rate
from tests.customer import AIRLINE


async def test_a_worker_process_answers_and_the_conversations_that_it_leaves_open_are_copied():
    workload = Workload(AIRLINE)
    first = [each | {"questions": each["questions"][:1]} for each in workload.conversations(10)]
    async with open_service(workload) as service:
        await service.add_workers(1, OWED_LOCAL_MODEL="none")
        figures = await service.talk(first, 5)
        await copy_open(service, first, 30)
        people = [key.split(":", 2)[2] for key in await service.redis.keys("*:conversation:*C*")]
        copies = [(await service.parts.store.cases.view(each)).conversation for each in people]
    assert len(figures["stored"]) == figures["calls"] == 10
    assert sum(bool(each.agenda.question) for each in copies) == 30


def test_the_rate_leaves_out_the_filling_and_the_draining():
    assert steady_rate([0, 10, 10.5, 11, 11.5, 30], 1) == 2


def test_turns_that_end_in_waves_do_not_flatter_the_rate():
    assert steady_rate([second for second in range(12) for _ in range(64)], 64) == 64
