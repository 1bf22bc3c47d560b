"""What agents did, and what had waited, becomes a transcript that replays."""

from pathlib import Path

import pytest

from adapters.redis.books import Books
from adapters.tools.audit.extracting import extract
from adapters.tools.audit.history import Query
from adapters.tools.replay.running import Replayer
from tests.customer import AIRLINE, Customer, reads


async def paused(me):
    await me.store.cases.pause(True)
    await me.say("Can I get my money back for MOF240?")
    await me.say("Can I get my money back for RFD512?")
    await me.store.cases.pause(False)
    await me.catch_up(reads("refund"), reads("refund"))
    await me.store.cases.pause(True)
    await me.say("yes")
    await me.store.cases.pause(False)
    await me.catch_up()


async def passed_around(me):
    await me.say("refund OTH900", reads("refund"))
    await me.say("agent")
    for text in ("!priority high", "!assign Ben"):
        await me.agent(text)
    for text in ("!close", "!reopen", "!proof Smith", "!proof Nowak", "!saved REF-4"):
        await me.agent(text, name="Ben")
    await me.say("Can I get my money back for OTH900?")
    await me.say("I meant that one", is_edit=True)
    await me.agent("!handback", name="Ben")
    await me.catch_up(reads("refund"))
    await me.say("yes")


async def drafted(me):
    await me.say("refund RFD512", reads("refund"))
    await me.agent("!edit Good news.")
    await me.agent("!send")
    await me.deliver()
    await me.say("yes")


@pytest.mark.parametrize("with_words", [False, True])
@pytest.mark.parametrize("talk", [paused, passed_around, drafted])
async def test_it_replays_to_the_same_commitment(memory, talk, with_words):
    await Books(memory).keep(AIRLINE)
    me, path = Customer(memory, shadow=talk is drafted), Path("desk.yaml")
    await talk(me)
    result = await extract(memory, None, Query(conversation=me.person), path, with_words=with_words)
    assert not result.failures, path.read_text("utf-8")
    assert "Nowak" not in path.read_text("utf-8")
    played, _ = (await Replayer().replay(path)).turns[-1]
    assert [each.terms.act for each in played.commitments] == ["refund"]
