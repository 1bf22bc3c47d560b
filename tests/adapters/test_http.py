"""The guard as a service, as a process."""

import asyncio
import json
import os
import shutil
from pathlib import Path

import aiohttp
import pytest

from adapters.http import bodies
from tests.adapters.records.retailer import LAMPS, RETAIL, own_data
from tests.customer import AIRLINE, reads
from tests.fakes.openai import error
from tests.fakes.slack import FakeSlack
from tests.forking import FORKED

REFUND = {"request": "refund", "record": "RFD512"}


def fits(body, kind):
    """With no field that the type lacks, at any depth."""
    return kind.model_validate(body, strict=True, extra="forbid").model_dump() == body


class Service:
    process = None

    async def stop(self):
        """A test that is skipped has started nothing."""
        if self.process:
            self.process.kill()
            await self.process.communicate()

    async def start(self, *arguments, **env):
        env = {
            **os.environ,
            "OWED_API_TOKEN": "sesame",
            "OWED_HTTP_PORT": "0",
            "OWED_LOCAL_MODEL": "none",
            **env,
        }
        command = [*FORKED, "serve", "book", *arguments]
        self.process = await asyncio.create_subprocess_exec(*command, env=env, stderr=asyncio.subprocess.PIPE)
        self.url = f"http://127.0.0.1:{(await self.logged('serving'))['port']}"

    async def logged(self, event):
        async with asyncio.timeout(60):
            while (line := json.loads(await self.process.stderr.readline()))["event"] != event:
                pass
        return line

    async def call(self, path, body=None, token="sesame"):
        data = body if body is None or isinstance(body, bytes) else json.dumps(body)
        method, headers = "GET" if body is None else "POST", {"Authorization": f"Bearer {token}"}
        async with aiohttp.request(method, self.url + path, data=data, headers=headers) as response:
            return response.status, await response.json()


@pytest.fixture
async def service():
    shutil.copytree(AIRLINE.folder, "book")
    service = Service()
    yield service
    await service.stop()


async def test_an_account_is_fetched_by_its_id_and_rows_may_be_given(service):
    shutil.rmtree("book")
    shutil.copytree(RETAIL.folder, "book")
    await service.start("--only", "http", "--data", own_data())
    line = {"request": "catalogue", "say": {"product": "lamp"}, "lookups": {"variants": LAMPS[:1]}}
    status, body = await service.call("/v1/decide", line)
    assert (status, body["shown"]["variants"]) == (200, LAMPS[:1])
    assert fits(line, bodies.Situation)
    assert fits(body, bodies.Decision)
    details = {"request": "account_details", "account": "omar"}
    assert "Mesa Verde" in str((await service.call("/v1/decide", details))[1]["shown"])
    assert (await service.call("/v1/decide", details | {"account": "x"}))[1]["field"] == "account"
    Path("data/accounts.json").write_text("[{")
    assert (await service.call("/v1/decide", details))[0] == 503


def own_the_samples(person):
    samples = Path("book/records.json")
    samples.write_text(samples.read_text().replace("terminal:me", person))


def edit(old, new):
    assert old in AIRLINE.source
    Path("book/next").write_text(AIRLINE.source.replace(old, new))
    Path("book/next").replace("book/book.yaml")


async def test_it_decides_and_reviews_as_its_document_says(service):
    await service.start("--only", "http")
    assert [*(await service.call("/openapi.json"))[1]["paths"]] == [
        "/v1/decide",
        "/v1/review",
        "/v1/authorize",
    ]
    status, decision = await service.call("/v1/decide", REFUND | {"plan": ["fly"]})
    assert (status, decision["verdict"], decision["book"]) == (200, "refused", AIRLINE.identity)
    assert fits(decision, bodies.Decision)
    assert fits((await service.call("/v1/decide", REFUND))[1], bodies.Decision)

    facts = {"price": 10.10, "cancelled_by_airline": True, "flown": False, "missed": False}
    status, result = await service.call(
        "/v1/review", {"request": "refund", "facts": facts, "text": "You can have $10.11 back."}
    )
    assert (status, result["ok"], "CAD 10.10" in result["reply"]) == (200, False, True)
    assert fits(result, bodies.Review)

    for token in ("", "sesam", "sesame2"):
        assert (await service.call("/v1/decide", REFUND, token))[0] == 401
    mistakes = [
        (b"{", 400, "body"),
        (b"\xff\xfe\x00", 400, "body"),
        (b"[" * 100_000, 400, "body"),
        (b" " * 300_000, 413, "body"),
        ({}, 422, "request"),
        (REFUND | {"paln": ["fly"]}, 422, "paln"),
        (REFUND | {"plan": ["swim"]}, 422, "plan"),
        (REFUND | {"plan": ["+1s"] * 21}, 422, "plan"),
        (REFUND | {"plan": 0}, 422, "plan"),
        (REFUND | {"record": "NOP000"}, 422, "record"),
        (REFUND | {"record": ["RFD512"]}, 422, "record"),
        (REFUND | {"facts": {"flwon": True}}, 422, "facts"),
        (REFUND | {"facts": {"price": "lots"}}, 422, "facts"),
        (REFUND | {"say": {"flown": False}}, 422, "say"),
        (REFUND | {"granted": ["voucher"]}, 422, "granted"),
        (REFUND | {"at": "soon"}, 422, "at"),
        (REFUND, 422, "text"),
        (REFUND | {"text": "a" * 4001}, 422, "text"),
        (REFUND | {"text": "", "language": ["pl"]}, 422, "language"),
    ]
    for body, *expected in mistakes:
        status, answer = await service.call("/v1/review", body)
        assert [status, answer["field"], answer["book"]] == [*expected, AIRLINE.identity], answer
        assert fits(answer, bodies.Error)


async def test_a_number_or_a_nesting_past_the_limit_is_named_on_both_routes(service):
    await service.start("--only", "http")
    causes = {
        **dict.fromkeys(["1e9999999999999999999999", "-1e-999999999", "0e401", "9" * 5000], "out of range"),
        **dict.fromkeys(["NaN", "-Infinity"], "not a number that JSON allows"),
        **dict.fromkeys(["[" * depth + "]" * depth for depth in (99, 950, 50_000)], "nested deeper"),
    }
    body = '{"request": "refund", "record": {"reference": "RFD512", "unused": %s}%s}'
    for path, rest in (("/v1/decide", ""), ("/v1/review", ', "text": "Hello."')):
        for value, cause in causes.items():
            status, answer = await service.call(path, (body % (value, rest)).encode())
            assert (status, answer["field"], cause in answer["error"]) == (400, "body", True), answer
        for value in ("1.7e308", "5e-324", "9" * 400, "[" * 98 + "]" * 98):
            assert (await service.call(path, (body % (value, rest)).encode()))[0] == 200


async def test_a_body_that_cannot_be_unpacked_is_a_bad_request(service):
    await service.start("--only", "http")
    headers = {"Authorization": "Bearer sesame", "Content-Encoding": "gzip"}
    async with aiohttp.request(
        "POST", f"{service.url}/v1/decide", data=b"{}" * 20, headers=headers
    ) as answer:
        assert (answer.status, (await answer.json())["field"]) == (400, "body")


async def test_half_a_character_breaks_neither_the_record_source_nor_the_judge(service, openai):
    source = openai.env["OPENAI_BASE_URL"]
    await service.start(
        "--only",
        "http",
        OWED_RECORDS=source + "/{reference}",
        OWED_JUDGE_MODEL="judge",
        OPENAI_BASE_URL=source,
    )
    status, answer = await service.call("/v1/decide", REFUND | {"record": "\ud800"})
    assert (status, answer["field"]) == (422, "record")
    openai.answers.append({"claims": []})
    facts = {"price": 10, "cancelled_by_airline": True, "flown": False, "missed": False}
    body = {"request": "refund", "record": "A\ud800", "facts": facts, "text": "Hello."}
    assert (await service.call("/v1/review", body))[0] == 200
    assert "booking A?" in json.dumps(openai.requests)


async def test_with_no_token_set_nobody_gets_in(service):
    await service.start("--only", "http", OWED_API_TOKEN="")
    assert await service.call("/v1/decide", REFUND, "") == (401, {"error": "OWED_API_TOKEN is not set"})


async def test_a_dead_judge_is_a_veto(service, openai):
    openai.answers += [{"claims": [{"claim": "a refund", "supported": True}]}, error(401)]
    await service.start(
        "--only", "http", OWED_JUDGE_MODEL="judge", OPENAI_BASE_URL=openai.env["OPENAI_BASE_URL"]
    )
    body = REFUND | {"text": "You can have a refund."}
    assert [(await service.call("/v1/review", body))[1]["ok"] for _ in range(2)] == [True, False]


async def test_with_no_valid_book_it_decides_nothing_until_one_is_saved(service):
    edit("when: flown\n", "when: flwon\n")
    await service.start("--only", "http")
    assert [(await service.call(*each))[0] for each in (("/v1/decide", REFUND), ("/health",))] == [503, 503]
    edit("when: flown\n", "when: flown\n")
    await service.logged("book.loaded")
    assert (await service.call("/v1/decide", REFUND))[0] == 200


async def test_a_changed_book_is_taken_up_by_the_api_and_the_bot_only_if_it_passes_check(
    service, durable_redis, openai
):
    own_the_samples("slack:T1:U1")
    async with FakeSlack() as slack:
        env = {
            "OWED_REDIS_URL": durable_redis.url,
            "OWED_REDIS_PREFIX": "reload",
            "OWED_ACCEPT": "terminal_desk",
        }
        await service.start(**slack.env, **openai.env, **env)
        edit('"refundable" and not flown and not missed', '"refundable" and not flown')
        rejected = await service.logged("book.rejected")
        assert (rejected["level"], rejected["reason"][:25]) == ("error", "conflict: REF-1 obliges r")
        assert (await service.call("/v1/decide", REFUND))[1]["book"] == AIRLINE.identity
        assert (await service.call("/health"))[1]["book"]["change_rejected"]

        edit("whatever your fare", "on any fare at all")
        loaded = await service.logged("book.loaded")
        assert (
            (await service.call("/v1/decide", REFUND))[1]["book"]["digest"]
            == loaded["digest"]
            != AIRLINE.digest
        )
        openai.answers.append(reads("refund"))
        await slack.dm("U1", "refund CXL777")
        assert "on any fare at all" in (await slack.next_post()).text
