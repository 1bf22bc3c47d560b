import asyncio
from dataclasses import replace
from datetime import timedelta

from adapters.models.budget import FAILURES, REST, Budget, BudgetedChat
from adapters.models.remote import RemoteReader
from adapters.models.scripted import ScriptedChat
from adapters.redis.memory import RedisMemory
from adapters.redis.meter import RedisMeter
from bot.log import summary
from bot.turn import Bot
from tests.customer import AIRLINE, NOW, SAMPLES, by_keywords

ROOMY = Budget(8, 5)


async def ask(chat):
    calls = []
    return await chat.ask("s" * 39, "u", {}, calls), calls[-1].error


async def test_a_dead_model_is_left_alone_and_then_tried_by_one_call(memory):
    class Dead(ScriptedChat):
        async def ask(self, system, user, schema, calls):
            answer = await super().ask(system, user, schema, calls)
            calls[-1] = replace(calls[-1], error=None if answer else "HTTP 503")
            return answer

    now, model = [0.0], Dead()
    chat = BudgetedChat(model, ROOMY, RedisMeter(memory), lambda: now[0])
    for _ in range(FAILURES + 3):
        outcome = await ask(chat)
    assert (len(model.asked), outcome) == (FAILURES, (None, "the breaker is open"))
    now[0] += REST
    await asyncio.gather(ask(chat), ask(chat))
    assert len(model.asked) == FAILURES + 1
    now[0] += REST
    model.answers.extend(["a", "b"])
    assert [await ask(chat), await ask(chat)] == [("a", None), ("b", None)]


async def test_the_days_budget_is_shared_and_starts_again_the_next_day(database):
    today = [NOW]
    one, other = (
        BudgetedChat(ScriptedChat("abcd"), Budget(8, 5, 20), RedisMeter(database, lambda: today[0]))
        for _ in range(2)
    )
    assert [(await ask(each))[1] for each in (one, other, one, other)] == [
        None,
        None,
        *["the day's budget is spent"] * 2,
    ]
    today[0] += timedelta(days=1)
    assert (await ask(one))[1] is None


async def test_past_the_budget_the_local_reader_serves(me, memory):
    chat = BudgetedChat(me.model, Budget(8, 5, 0), RedisMeter(memory))
    me.bot = Bot(AIRLINE, SAMPLES, RedisMemory(memory), by_keywords(AIRLINE), RemoteReader(AIRLINE, chat))
    said = summary(await me.say("refund RFD512"))
    assert (said["verdict"], said["model_calls"], me.model.asked) == ("owed", 0, [])


async def test_calls_beyond_the_cap_wait_and_then_give_up(memory):
    class Slow(ScriptedChat):
        async def ask(self, *arguments):
            answer = await super().ask(*arguments)
            await done.wait()
            return answer

    done, model = asyncio.Event(), Slow("abc")
    chat = BudgetedChat(model, Budget(2, 0.05), RedisMeter(memory))
    flying = [asyncio.create_task(ask(chat)) for _ in range(2)]
    await asyncio.sleep(0)
    assert (await ask(chat), len(model.asked)) == ((None, "too many calls in flight"), 2)
    done.set()
    assert [each for each, _ in (*await asyncio.gather(*flying), await ask(chat))] == ["a", "b", "c"]
