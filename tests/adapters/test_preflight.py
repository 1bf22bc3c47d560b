"""What `serve` refuses, each beside the nearest set-up that it takes."""

import json
import os
import shutil
import time
import uuid
from pathlib import Path
from typing import get_args

import pytest
import yaml
from redis import Redis

from adapters.app import serve
from adapters.app.doctor import examine
from adapters.app.preflight import Preflight
from adapters.risks import CONSEQUENCES
from adapters.settings import SettingError, Settings, read_settings
from bot.oversight import Risk
from tests.customer import AIRLINE
from tests.fakes.redis_server import RedisServer
from tests.fakes.slack import FakeSlack
from tests.manual import prose_of, text_of

WEBHOOK = {"owed_webhook_url": "http://127.0.0.1:9/pay", "owed_webhook_secret": "whsec_" + "A" * 40}
SAMPLES = AIRLINE.folder / "records.json"


@pytest.fixture
async def sound(durable_redis):
    """Settings with nothing to refuse."""
    shutil.copy(SAMPLES, "own.json")
    async with FakeSlack() as slack:
        yield {name.lower(): each for name, each in slack.env.items()} | {
            "owed_redis_url": durable_redis.url,
            "owed_redis_prefix": uuid.uuid4().hex,
            "owed_records": "own.json",
            "owed_desk": "slack:G5",
            "owed_agents": "U7",
            "owed_local_model": "none",
            "owed_http_port": 0,
        }


@pytest.fixture
def look(sound):
    async def look(*only, book="airline", **changes):
        preflight = Preflight(Settings(**sound | changes), only)
        await preflight.run(book, print)
        preflight.refusals, preflight.warnings = (
            [f"{each.found} {each.fix}" for _, each in preflight.findings if each.status == status]
            for status in ("failed", "warning")
        )
        return preflight

    return look


def test_risks_are_read_with_commas_or_spaces_in_any_case(monkeypatch):
    monkeypatch.setenv("OWED_ACCEPT", " Proof_Alone,own_approval  STALE_RECORDS, ")
    assert read_settings().oversight.accepted == {"proof_alone", "own_approval", "stale_records"}
    monkeypatch.setenv("OWED_ACCEPT", "proof_alone volatile-redis")
    with pytest.raises(SettingError, match=r'OWED_ACCEPT: .* did you mean "volatile_redis"\?'):
        read_settings()


def test_each_risk_has_its_consequence_and_its_row_in_the_manual():
    assert tuple(CONSEQUENCES) == get_args(Risk)
    assert all(f"\n| `{risk}` |" in prose_of("docs/operations.md") for risk in CONSEQUENCES)


async def test_a_sound_set_up_has_no_refusal_and_no_warning(look):
    found = await look(**WEBHOOK)
    assert (found.refusals, found.warnings, found.is_demo) == ([], [], False)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("appendonly", "no"),
        ("appendfsync", "everysec"),
        ("no-appendfsync-on-rewrite", "yes"),
        ("maxmemory-policy", "volatile-lru"),
    ],
)
async def test_a_redis_that_can_lose_data_is_refused_until_the_command_given_is_run(look, name, value):
    with RedisServer(f"--{name}", value, durable=True) as server, Redis.from_url(server.url) as redis:
        (refusal,) = (await look(owed_redis_url=server.url)).refusals
        assert f"it has {name} {value} " in refusal
        assert (await look(owed_redis_url=server.url, owed_accept="volatile_redis")).refusals == []
        redis.execute_command(*refusal.split("`")[1].split())
        assert (await look(owed_redis_url=server.url)).refusals == []


@pytest.mark.parametrize(
    "options",
    [
        ("--rename-command", "CONFIG", ""),
        ("--user", "default", "on", "nopass", "~*", "&*", "+@all", "-config", "-info"),
    ],
)
async def test_a_redis_that_will_not_say_is_refused(look, options):
    with RedisServer(*options, durable=True) as server:
        (refusal,) = (await look(owed_redis_url=server.url)).refusals
        assert all(each in refusal for each in ("will not say", "appendonly", "maxmemory-policy"))
        assert (await look(owed_redis_url=server.url, owed_accept="volatile_redis")).refusals == []


async def test_the_redis_of_compose_needs_no_waiver(look):
    program, *options = yaml.safe_load(text_of("compose.yaml"))["services"]["redis"]["command"]
    with RedisServer(*options) as server:
        assert (program, (await look(owed_redis_url=server.url)).refusals) == ("redis-server", [])


@pytest.mark.parametrize("only", [(), ("http",)])
async def test_a_draft_is_refused_whatever_is_accepted(look, only):
    book = Path(shutil.copytree(AIRLINE.folder, "book"), "book.yaml")
    book.write_text(f"draft: yes\n{AIRLINE.source}", "utf-8")
    (refusal,) = (await look(*only, book="book", owed_accept=",".join(get_args(Risk)))).refusals
    assert "is a draft" in refusal
    book.write_text(f"draft: no\n{AIRLINE.source}", "utf-8")
    assert (await look(*only, book="book")).refusals == []


async def test_only_the_api_does_without_redis(look):
    assert (await look("http", owed_redis_url=None)).refusals == []
    assert "OWED_REDIS_URL is not set" in (await look("http", "workers", owed_redis_url=None)).refusals[0]


@pytest.mark.parametrize("records", [None, "book/records.json", "link.json", str(SAMPLES)])
async def test_samples_are_a_demo_and_never_meet_a_webhook_unless_that_is_accepted(look, records):
    shutil.copytree(AIRLINE.folder, "book")
    os.link("book/records.json", "link.json")
    demo = await look(book="book", owed_records=records)
    assert (demo.refusals, demo.is_demo) == ([], True)
    (refusal,) = (await look(book="book", owed_records=records, **WEBHOOK)).refusals
    assert refusal.index("Set OWED_RECORDS") < refusal.index("sample_records")
    accepted = await look(book="book", owed_records=records, owed_accept="sample_records", **WEBHOOK)
    assert (accepted.refusals, accepted.is_demo) == ([], False)


@pytest.mark.parametrize(
    ("only", "changes", "is_refused"),
    [
        ((), {}, True),
        (("slack",), {}, True),
        (("gateways", "http"), {}, True),
        (("workers",), {}, True),
        (("workers",), {"slack_bot_token": None, "slack_app_token": None}, False),
        (("http",), {}, False),
        ((), {"slack_bot_token": None, "slack_app_token": None, "owed_api_token": "x"}, False),
        ((), {"owed_accept": "terminal_desk"}, False),
        (("slack",), {"owed_desk": "discord:12"}, False),
    ],
)
async def test_a_platform_needs_a_desk(look, only, changes, is_refused):
    refusals = (await look(*only, **{"owed_desk": None} | changes)).refusals
    assert ["terminal_desk" in each for each in refusals] == [True] * is_refused


async def test_a_stale_file_is_told_of_and_not_refused(look):
    os.utime("own.json", (0, time.time() - 25 * 3600))
    found = await look()
    assert (found.refusals, "so commitments wait for an agent" in found.warnings[0]) == ([], True)
    assert "wait for an agent" not in str((await look(owed_accept="stale_records")).warnings)


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("book.yaml", '"refundable" and not flown and not missed', '"refundable" and not flown', "conflict"),
        ("tests.yaml", "expect: owed", "expect: refused", "failed_test"),
    ],
)
async def test_a_book_that_fails_check_is_never_in_force(look, file, old, new, cause):
    path = Path(shutil.copytree(AIRLINE.folder, "book"), file)
    assert (await look(book="book")).reloader.current.book.digest == AIRLINE.digest
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")
    (refusal,) = (await look(book="book")).refusals
    api = await look("http", book="book")
    assert (refusal.startswith(cause), api.refusals, api.reloader.current) == (True, [], None)


async def test_serve_gives_every_refusal_at_once_as_doctor_does_and_neither_writes(sound):
    book = Path(shutil.copytree(AIRLINE.folder, "book"), "book.yaml")
    book.write_text(AIRLINE.source.replace(" and not flown and not missed", " and not flown", 1), "utf-8")
    with RedisServer() as server, Redis.from_url(server.url) as redis:
        unsafe = {"owed_redis_url": server.url, "owed_records": None, "owed_desk": None}
        settings = Settings(**sound | WEBHOOK | unsafe)
        with pytest.raises(SettingError) as refused:
            await serve.serve("book", settings)
        failures = [each async for _, each in examine("book", settings) if each.status == "failed"]
        assert redis.keys() == []
    assert str(refused.value) == "\n".join(f"{each.found}\n  {each.fix}" for each in failures)
    wanted = ("owed check", "sample_records", "terminal_desk", "volatile_redis")
    assert all(part in each.fix for part, each in zip(wanted, failures, strict=True))


async def test_doctor_names_each_accepted_risk(sound):
    settings = Settings(**sound, owed_accept=" ".join(CONSEQUENCES))
    named = [
        each.found.split()[0] async for check, each in examine("airline", settings) if check == "accepted"
    ]
    assert named == [*CONSEQUENCES]


async def test_a_start_that_cannot_sign_in_binds_nothing(sound, look):
    with pytest.raises(SettingError, match="SLACK_BOT_TOKEN"):
        await serve.serve("airline", Settings(**sound | {"slack_bot_token": "xoxb-wrong"}))
    Path("orders.json").write_text(json.dumps([]))
    assert (await look(book="shop", owed_records="orders.json")).refusals == []


@pytest.mark.parametrize(
    ("price", "money", "is_refused"),
    [(120000, None, True), (120000, "minor", False), ("1200.00", None, False)],
)
async def test_a_file_whose_amounts_are_all_whole_needs_its_units_to_be_given(look, price, money, is_refused):
    Path("own.json").write_text(
        json.dumps([each | {"price": price} for each in json.loads(SAMPLES.read_text())])
    )
    refusals = (await look(owed_records_money=money)).refusals
    assert ["OWED_RECORDS_MONEY" in each for each in refusals] == [True] * is_refused


async def test_a_books_own_samples_need_no_units(look):
    samples = str(AIRLINE.folder.with_name("carrier") / "records.json")
    assert (await look(book="carrier", owed_records=samples)).refusals == []


@pytest.mark.parametrize(("ceiling", "is_warned"), [("", True), (", ceiling: price", False)])
async def test_a_book_that_pays_out_with_no_ceiling_starts_with_a_warning(look, ceiling, is_warned):
    Path("mine").mkdir()
    Path("mine/book.yaml").write_text(AIRLINE.source.replace(", ceiling: price", ceiling))
    preflight = await look(book="mine")
    assert (preflight.refusals, any("no ceiling" in each for each in preflight.warnings)) == ([], is_warned)
