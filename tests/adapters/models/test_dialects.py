"""What servers refuse in a request, each in the words of a real one."""

import asyncio

import pytest
from aiohttp import web

from adapters.models import dialect
from adapters.settings import SettingError, read_settings
from bot.reading.commands import Start
from bot.reading.reading import Reading
from tests.fakes.openai import cap_of, error, tokens_in

REFUND = Reading((Start("refund"),))
AT_ONCE = {"retry-after-ms": "1"}
WANTS_THE_NEW_NAME = "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."


def refuses(test, message, status=400):
    return lambda body: error(status, message, headers=AT_ONCE) if test(body) else None


def has_system(body):
    return body["messages"][0]["role"] == "system"


def format_of(body):
    return body.get("response_format", {}).get("type")


async def test_with_no_setting_a_model_can_think_for_thousands_of_tokens(openai, read):
    openai.thinks = 6000
    assert await read() == (REFUND, [None])


async def test_the_cap_is_a_setting_and_reaching_it_is_named(openai, read):
    openai.thinks = 20_000
    assert await read() == (None, ["token cap"])
    assert await read(owed_model_max_tokens=30_000) == (REFUND, [None])


@pytest.mark.parametrize("message", [WANTS_THE_NEW_NAME, "Unrecognized request argument: max_tokens"])
async def test_a_server_that_wants_the_caps_new_name_still_gets_a_cap(openai, read, message):
    openai.refusals += [
        refuses(lambda body: "max_tokens" in body, message),
        refuses(lambda body: "temperature" in body, "Unsupported value: 'temperature' does not support 0"),
    ]
    assert [(await read())[0], await read()] == [REFUND, (REFUND, [None])]
    assert openai.requests[-1]["max_completion_tokens"] == openai.requests[0]["max_tokens"]


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (400, "max_tokens is too large: 8192. This model supports at most 4096 completion tokens"),
        (400, "'max_tokens' or 'max_completion_tokens' is too large. The maximum context length is 4096"),
        (400, "Maximum context length is 4096 tokens. You requested 9000 (8192 in the completion)"),
        (400, "Invalid max_tokens value, the valid range of max_tokens is [1, 4096]"),
        (422, "`inputs` tokens + `max_new_tokens` must be <= 4096"),
        (413, "Request too large on tokens per minute (TPM): Limit 4096, Requested 10500"),
    ],
)
async def test_a_cap_that_the_window_has_no_room_for_is_lowered(openai, read, status, message):
    openai.refusals.append(refuses(lambda body: tokens_in(body) + cap_of(body) > 4096, message, status))
    assert [(await read())[0], await read()] == [REFUND, (REFUND, [None])]
    assert openai.requests[-1]["max_tokens"] >= 1000


async def test_one_long_message_lowers_nobody_elses_cap(openai, read):
    too_much = "max_tokens is too large for this context"
    openai.refusals.append(refuses(lambda body: tokens_in(body) + cap_of(body) > 10_200, too_much))
    assert [(await read(text))[0] for text in ("refund", "so " * 1300, "refund")] == [REFUND] * 3
    assert cap_of(openai.requests[-1]) == cap_of(openai.requests[0]) > cap_of(openai.requests[-2])


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (400, "System role not supported"),
        (400, "Unsupported value: 'messages[0].role' does not support 'system' with this model."),
        (400, "Developer instruction is not enabled for models/gemma-3-27b-it"),
        (400, "This model doesn't support system messages. Try again without a system message"),
        (424, "Conversation roles must alternate user/assistant/user/assistant/..."),
        (500, "Only user and assistant roles are supported!"),
    ],
)
async def test_a_model_that_takes_no_system_message_gets_it_in_the_users(openai, read, status, message):
    openai.refusals.append(refuses(has_system, message, status))
    assert [(await read())[0], await read("refund me")] == [REFUND, (REFUND, [None])]
    (sent,) = openai.requests[-1]["messages"]
    assert sent["content"].startswith(openai.requests[0]["messages"][0]["content"])
    assert sent["content"].endswith('{"message":"refund me"}')


@pytest.mark.parametrize(
    "test", [has_system, lambda body: format_of(body) == "json_schema", lambda body: "store" in body]
)
async def test_a_server_that_does_not_say_what_it_refuses_is_found_out(openai, read, test):
    openai.refusals.append(refuses(test, "Bad request"))
    assert [(await read())[0], (await read())[0], await read()] == [REFUND, REFUND, (REFUND, [None])]


async def test_a_server_with_no_json_mode_is_asked_in_words(openai, read):
    openai.refusals.append(refuses(format_of, "response_format is not supported"))
    assert [(await read())[0], await read()] == [REFUND, (REFUND, [None])]
    assert '"enum":["board"' in openai.requests[-1]["messages"][0]["content"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("refund", "The request did not match the gateway's schema"),
        ("refund", "The system is busy"),
        ("what is your schema?", "Cannot process: what is your schema?"),
        ("response_format is not supported", "Cannot process: response_format is not supported"),
        ("system role not supported", "Cannot process: system role not supported"),
        ("temperature not supported", "Cannot process: temperature not supported"),
    ],
)
@pytest.mark.parametrize("has_answered", [False, True])
async def test_one_400_changes_nothing_for_the_next_customer(openai, read, text, message, has_answered):
    if has_answered:
        await read()
    openai.answers.append(error(400, message))
    await read(text)
    await read()
    assert openai.requests[-1] | {"messages": []} == openai.requests[0] | {"messages": []}
    assert has_system(openai.requests[-1])


async def test_nothing_is_given_up_unless_that_helps(openai, read):
    openai.refusals.append(refuses(lambda body: True, "response_format is not supported"))
    assert (await read())[0] is None
    openai.refusals.clear()
    await read()
    assert format_of(openai.requests[-1]) == "json_schema"


async def test_what_was_given_up_is_tried_again_in_time(openai, read, monkeypatch):
    monkeypatch.setattr(dialect, "KEPT_FOR", 0)
    openai.answers.append(error(400, "response_format is not supported"))
    await read()
    await read()
    assert [*map(format_of, openai.requests)] == ["json_schema", "json_object", "json_schema"]


async def test_readings_that_start_together_all_find_the_way(openai, read):
    openai.refusals += [
        refuses(has_system, "System role not supported"),
        refuses(lambda body: "max_tokens" in body, WANTS_THE_NEW_NAME),
        lambda body: (
            web.json_response({"detail": [{"type": "extra_forbidden", "loc": ["body", "store"]}]}, status=422)
            if "store" in body
            else None
        ),
    ]
    assert {reading for reading, _ in await asyncio.gather(*(read() for _ in range(8)))} == {REFUND}
    assert await read() == (REFUND, [None])


async def test_the_extra_body_is_sent_and_outranks_our_own_parameters(openai, read):
    thinking = '"chat_template_kwargs": {"enable_thinking": false}'
    await read(owed_model_extra_body=f'{{{thinking}, "temperature": null, "max_completion_tokens": 900}}')
    (sent,) = openai.requests
    assert (sent["chat_template_kwargs"], cap_of(sent)) == ({"enable_thinking": False}, 900)
    assert {"temperature", "max_tokens"}.isdisjoint(sent)


async def test_the_extra_body_is_never_given_up(openai, read):
    openai.refusals.append(refuses(lambda body: "reasoning_effort" in body, "Unknown: reasoning_effort"))
    assert await read(owed_model_extra_body='{"reasoning_effort": "low"}') == (None, ["extra body refused"])


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ("reasoning_effort=low", "a JSON object"),
        ("{“reasoning_effort”: “low”}", "a JSON object"),
        ('["low"]', "a JSON object"),
        ('{"stream": true}', "cannot set stream"),
    ],
)
def test_a_wrong_extra_body_is_named(monkeypatch, given, said):
    monkeypatch.setenv("OWED_MODEL_EXTRA_BODY", given)
    with pytest.raises(SettingError, match=f"OWED_MODEL_EXTRA_BODY: .*{said}"):
        read_settings()
