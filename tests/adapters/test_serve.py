"""`owed serve` as a process: the real SDKs, a real Redis, and loopback Slack, Discord and OpenAI."""

import asyncio
import json
import os
import shutil
import time
from pathlib import Path

import aiohttp
import pytest

from policy import load_book
from tests.customer import AIRLINE, SAMPLES, reads
from tests.fakes.discord import ANA, FakeDiscord, until
from tests.fakes.fulfilment import SECRET, FakeFulfilment, call_back
from tests.fakes.redis_server import RedisServer
from tests.fakes.slack import FakeSlack
from tests.fakes.smtp import FakeSmtp
from tests.forking import FORKED

OWNERS = ["slack:T1:U1", f"discord:{ANA}"]
OWED = "you can have CAD 412.50 back"
SLACK_DESK = {"OWED_DESK": "slack:G5", "OWED_AGENTS": "U7"}


async def log_until(process, event):
    lines = []
    async with asyncio.timeout(60):
        while not lines or lines[-1]["event"] != event:
            line = await process.stderr.readline()
            assert line.startswith(b"{"), line
            lines.append(json.loads(line))
    return lines


class Servers:
    def __init__(self, redis, slack, discord, openai):
        self.redis, self.slack, self.discord, self.openai = redis, slack, discord, openai
        self.processes, self.desk = [], discord.add_channel()

    async def serve(self, *arguments, slack_env=None, book="airline", **more):
        env = {**os.environ, **(slack_env or self.slack.env), **self.discord.env, **self.openai.env}
        env |= {
            "OWED_REDIS_URL": self.redis.url,
            "OWED_RECORDS": "records.json",
            "OWED_HTTP_PORT": "0",
            "OWED_LOCAL_MODEL": "none",
            "OWED_DESK": f"discord:{self.desk.id}",
            "OWED_AGENTS": "7",
            **more,
        }
        command = [*FORKED, "serve", book, *arguments]
        process = await asyncio.create_subprocess_exec(*command, env=env, stderr=asyncio.subprocess.PIPE)
        self.processes.append(process)
        *process.warnings, process.started = await log_until(process, "serving")
        process.url = f"http://127.0.0.1:{process.started['port']}"
        return process

    async def serve_both(self, **env):
        process = await self.serve(**env)
        await self.slack.connected()
        await self.discord.connected()
        return process


@pytest.fixture
def records():
    owned = [fields | {"owners": OWNERS} for fields in SAMPLES.by_reference.values()]
    Path("records.json").write_text(json.dumps(owned))


@pytest.fixture
async def servers(openai, records):
    with RedisServer(durable=True) as redis:
        async with FakeSlack() as slack, FakeDiscord() as discord:
            servers = Servers(redis, slack, discord, openai)
            yield servers
            for process in servers.processes:
                if process.returncode is None:
                    process.kill()
                await process.communicate()


async def test_a_guest_on_slack_links_with_a_code_that_is_mailed(servers):
    slack = servers.slack
    shutil.copytree(load_book("retail").folder, "own", ignore=shutil.ignore_patterns("*.yaml"))
    async with FakeSmtp() as smtp:
        process = await servers.serve("--data", "own", book="retail", OWED_MODEL="", **smtp.env)
        await slack.connected()
        await slack.dm("U1", "what is the tracking number of order W1000002?")
        await slack.press("U1", await slack.next_post(), "E-mail me a code")
        assert "on its way" in (await slack.next_post()).text
        await until(lambda: smtp.mails)
        await slack.dm("U1", smtp.code)
        assert "Tracking number" in (await slack.next_post()).text
    async with aiohttp.ClientSession() as session, session.get(f"{process.url}/metrics") as response:
        assert 'owed_mails_total{outcome="ok"} 1' in await response.text()


async def test_slack_from_a_public_question_to_a_private_answer(servers):
    slack = servers.slack
    process = await servers.serve_both()
    servers.openai.answers.append(reads("refund", after=["fly"]))

    # A mention arrives as two events, and its preview and edit as more.
    asked = await slack.mention("U1", "can I fly and get a refund later?")
    await slack.unfurl(asked)
    await slack.edit(asked, "can I fly and get a refund afterwards?")
    pointer, question = await slack.next_post(), await slack.next_post()
    assert (pointer.channel, pointer.thread, pointer.text) == (
        "C1",
        asked.ts,
        "I will answer you in private.",
    )
    assert (question.channel, question.text) == ("DU1", "I can check that. What is your booking reference?")

    await slack.reply("U1", asked, "rfd512")
    pointer, answer = await slack.next_post(), await slack.next_post()
    assert (pointer.channel, answer.channel) == ("C1", "DU1")
    assert all(part in answer.text for part in (OWED, "(REF-1)", "(REF-4)"))

    servers.openai.answers.append(reads("bereavement_fare"))
    await slack.dm("U1", "and the bereavement fare?")
    await slack.press("U1", await slack.next_post(), "Yes")
    assert "(BRV-1)" in (await slack.next_post()).text

    async with aiohttp.ClientSession() as session, session.get(f"{process.url}/health") as response:
        health = await response.json()
    assert (health["ok"], health["slack"]["last_frame_age"] < 20, health["discord"]["ok"]) == (
        True,
        True,
        True,
    )

    process.terminate()
    _, logged = await process.communicate()
    assert (process.returncode, len(slack.posts), len(servers.openai.requests)) == (0, 6, 2)
    assert b"get a refund later" not in logged
    assert b"Traceback" not in logged


async def test_slack_over_signed_http_answers_an_event_that_arrives_only_as_a_retry(servers):
    slack = servers.slack
    process = await servers.serve(slack_env=slack.http_env)
    slack.request_url = f"{process.url}/slack/events"
    servers.redis.kill()
    await slack.dm("U1", "refund RFD512")
    servers.redis.start()
    await slack.retry()
    assert OWED in (await slack.next_post()).text


async def test_discord_from_a_public_question_to_a_private_answer(servers):
    discord = servers.discord
    await servers.serve_both(**SLACK_DESK)
    discord.mention(ANA, "@everyone can I get a refund?")
    pointer, question = await discord.posts(2)
    assert (pointer.private, question.private) == (False, True)
    discord.dm(ANA, "MOF240")
    refusal = (await discord.posts(3))[-1]
    assert "(REF-4)" in refusal.text
    discord.press(ANA, refusal, "Yes")
    assert "Your case number is 1." in (await discord.posts(4))[-1].text
    assert not any(post.pings for post in discord.posted)


async def test_a_question_survives_a_kill_and_a_dm_written_meanwhile_is_answered_once(servers):
    discord = servers.discord
    process = await servers.serve_both()
    discord.dm(ANA, "refund please")
    await discord.posts(1)
    process.kill()
    await discord.disconnected()
    discord.dm(ANA, "RFD512")
    await servers.serve()
    await discord.posts(2, 30)
    await discord.drop(resumable=False)
    await discord.connected()
    discord.dm(ANA, "no thanks")
    _, answer, last = await discord.posts(3, 30)
    assert (OWED in answer.text, last.text) == (True, "All right, I have not requested that.")


async def test_a_slow_answer_shows_typing_with_the_roles_in_separate_processes(servers):
    slack, discord = servers.slack, servers.discord

    async def slowly(request):
        await shown.wait()
        return reads("refund")

    shown = asyncio.Event()
    servers.openai.usual = slowly
    await servers.serve("--only", "slack,discord")
    await servers.serve("--only", "workers")
    await slack.connected()
    await discord.connected()
    await slack.dm("U1", "refund RFD512")
    discord.dm(ANA, "refund RFD512")
    await until(lambda: slack.reactions and any(each.endswith("/typing") for each in discord.requests))
    shown.set()
    assert OWED in (await slack.next_post()).text
    assert OWED in (await discord.posts(1))[0].text
    await slack.until(lambda: not slack.reactions)


async def test_a_yes_outlives_a_killed_worker_and_is_paid_once(servers):
    slack, discord = servers.slack, servers.discord
    async with FakeFulfilment() as system:
        env = system.env | SLACK_DESK
        front = await servers.serve("--only", "slack,discord,http", **env)
        worker = await servers.serve("--only", "workers", **env)
        await slack.connected()
        await discord.connected()
        discord.dm(ANA, "refund RFD512")
        (offer,) = await discord.posts(1)
        discord.press(ANA, offer, "Yes")
        worker.kill()
        await servers.serve("--only", "workers", **env)
        ((number, _),) = await until(lambda: system.received, 40)
        assert number in (await discord.posts(2))[1].text
        assert await call_back(f"{front.url}/v1/fulfilment", number, "rejected", reason="card expired") == 200
        assert "was turned down" in (await discord.posts(3))[2].text
        card = await slack.next_post()
        assert f"The fulfilment system rejected {number}" in card.text
        assert "card expired" in (await slack.next_post()).text
    assert not any("card expired" in each.text for each in discord.posted)


async def test_sigterm_finishes_the_turn_under_way_and_metrics_and_logs_hold_nobodys_words(servers):
    async def slowly(request):
        asked.set()
        await stopping.wait()
        return reads("refund")

    slack, asked, stopping = servers.slack, asyncio.Event(), asyncio.Event()
    await servers.serve("--only", "gateways")
    worker = await servers.serve("--only", "workers,http")
    await slack.connected()
    servers.openai.answers.extend([reads("refund", promises=[("refund", 0)]), slowly])
    for text in ("refund MOF240 for Zofia", "agent"):
        await slack.dm("U1", text)
        await slack.next_post()
    await slack.dm("U1", "refund RFD512")
    await asked.wait()
    async with aiohttp.ClientSession() as session:
        assert [(await session.get(f"{worker.url}/{each}")).status for each in ("live", "ready")] == [
            200,
            200,
        ]
        metrics = await (await session.get(f"{worker.url}/metrics")).text()
    for line in (
        'owed_turns_total{state="flagged"} 1.0',
        'owed_verdicts_total{request="refund",verdict="refused"} 1.0',
        'owed_violations_total{kind="unowed_promise"} 1.0',
        "owed_fallbacks_total 1.0",
        'owed_model_seconds_count{model="fake",outcome="ok"} 1.0',
        'owed_model_tokens_total{model="fake"} 7.0',
        "owed_open_cases 1.0",
    ):
        assert line in metrics
    assert 'owed_queue_age_seconds{platform="slack",queue="inbox"} 0.0\n' not in metrics

    worker.terminate()
    await asyncio.sleep(0.3)
    stopping.set()
    _, logged = await worker.communicate()
    assert (OWED in (await slack.next_post()).text, worker.returncode) == (True, 0)
    assert all(json.loads(line) for line in logged.splitlines())
    assert "Zofia" not in logged.decode() + metrics


async def test_with_redis_down_a_process_is_live_and_not_ready(servers):
    process = await servers.serve()
    servers.redis.kill()
    async with aiohttp.ClientSession() as session:
        statuses = [
            (await session.get(f"{process.url}/{each}")).status for each in ("live", "ready", "metrics")
        ]
    servers.redis.start()
    assert statuses == [200, 503, 200]


async def test_by_default_the_book_words_the_reply_and_what_the_model_would_promise_is_logged_and_counted(
    servers,
):
    process = await servers.serve_both()
    servers.openai.answers += [reads("refund"), reads("refund", promises=[("refund", 0)])]
    for reference, says in (("RFD512", OWED), ("MOF240", "you cannot have a refund")):
        await servers.slack.dm("U1", f"refund {reference}")
        assert says in (await servers.slack.next_post()).text
    turns = [(await log_until(process, "turn"))[-1] for _ in range(2)]
    async with aiohttp.request("GET", f"{process.url}/metrics") as response:
        assert 'owed_violations_total{kind="unowed_promise"} 1.0' in await response.text()
    assert ([each["violations"] for each in turns], len(servers.openai.requests)) == (
        [[], ["unowed_promise"]],
        2,
    )


async def test_the_start_names_each_accepted_risk_a_stale_file_and_a_demo(servers):
    os.utime("records.json", (0, time.time() - 25 * 3600))
    process = await servers.serve("--only", "workers", OWED_ACCEPT="proof_alone, own_approval")
    stale, *accepted = (each["warning"] for each in process.warnings)
    assert ("last written on" in stale, process.started["demo"]) == (True, False)
    assert [each.split()[0] for each in accepted] == ["proof_alone", "own_approval"]
    assert (await servers.serve("--only", "workers", OWED_RECORDS="")).started["demo"]


@pytest.mark.parametrize("role", ["workers", "slack", "http"])
async def test_a_book_is_renamed_by_a_start_that_gives_its_old_name_and_never_by_a_reload(servers, role):
    book = Path(shutil.copytree(AIRLINE.folder, "book"), "book.yaml")
    process = await servers.serve("--only", role, book="book")
    book.with_name("next").write_text(AIRLINE.source.replace("name: airline", "name: skyways"), "utf-8")
    book.with_name("next").replace(book)
    rejected = (await log_until(process, "book.rejected"))[-1]
    assert ("OWED_RENAMED_FROM=airline" in rejected["reason"], rejected["in_force"]) == (
        True,
        AIRLINE.identity,
    )
    process.kill()
    with pytest.raises(AssertionError, match="the Redis prefix"):
        await servers.serve("--only", role, book="book")
    assert await servers.processes[-1].wait() == 2
    renamed = await servers.serve("--only", role, book="book", OWED_RENAMED_FROM="airline")
    assert renamed.started["book"]["name"] == "skyways"


async def test_a_yes_on_an_old_file_waits_for_an_agent_and_one_on_a_fresh_file_is_paid(servers):
    discord = servers.discord
    async with FakeFulfilment() as system:
        await servers.serve_both(**system.env, **SLACK_DESK)
        for posted, (reference, hours) in enumerate([("RFD512", 25), ("CXL777", 0)]):
            os.utime("records.json", (0, time.time() - hours * 3600))
            discord.dm(ANA, f"refund {reference}")
            discord.press(ANA, (await discord.posts(2 * posted + 1))[-1], "Yes")
            await discord.posts(2 * posted + 2)
        ((_, event),) = await until(lambda: system.received, 40)
    assert event["data"]["record"] == "CXL777"
    assert "last written on" in (await servers.slack.next_post()).text


async def test_on_the_samples_each_reply_says_that_it_is_a_demo(servers):
    await servers.serve_both(OWED_RECORDS="")
    await servers.slack.dm("U1", "hello")
    assert "demo" in (await servers.slack.next_post()).text.lower()


async def test_a_helpdesk_hears_of_a_case_that_is_closed_in_a_shell_without_its_setting(servers):
    async with FakeFulfilment() as helpdesk:
        await servers.serve_both(OWED_CASE_EVENTS_URL=helpdesk.url, OWED_CASE_EVENTS_SECRET=SECRET)
        await servers.slack.dm("U1", "I want a person")
        await until(lambda: helpdesk.received)
        env = {**os.environ, "OWED_REDIS_URL": servers.redis.url}
        command = [*FORKED, "cases", "close", "1", "--as", "Ana"]
        assert await (await asyncio.create_subprocess_exec(*command, env=env)).wait() == 0
        await until(lambda: len(helpdesk.received) == 2)
    assert [each["type"] for _, each in helpdesk.received] == ["case.opened", "case.closed"]
