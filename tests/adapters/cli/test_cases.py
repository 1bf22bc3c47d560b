import uuid
from functools import partial

import pytest


@pytest.fixture
def run(owed, redis_server):
    return partial(
        owed, OWED_REDIS_URL=redis_server.url, OWED_REDIS_PREFIX=uuid.uuid4().hex, OWED_ACCEPT="live_terminal"
    )


def chat(run, *lines, **env):
    return run("chat", "airline", "--json", stdin="\n".join(lines), **env).lines


def test_a_case_can_be_worked_from_the_command_line(run):
    chat(run, "refund MOF240", "agent")
    assert run("cases", "next", "--as", "Ana").stdout.startswith("Case 1: Ana took over.")
    assert "Ana has case 1" in run("cases", "take", 1, "--as", "Ben", status=2).stderr
    run("cases", "note", 1, "checking", "--as", "Ana")
    run("cases", "reply", 1, "You can have a refund on CXL777.", "--as", "Ana")
    held = run("cases", "reply", 1, "I will refund MOF240.", "--as", "Ana", status=1).stdout
    assert "REF-4" in held
    run("cases", "send", 1, held.split()[-1], "--as", "Ana")
    (line,) = chat(run, "thank you")
    assert (line["state"], line["text"].count("Ana (agent): ")) == ("with_agent", 2)
    run("cases", "handback", 1, "--as", "Ana")
    shown = run("cases", "show", 1).stdout
    assert all(each in shown for each in ("with the bot", "Ana's note: checking", "as their own exception"))


def test_text_is_granted_shown_and_erased_from_the_command_line(run):
    run("chat", "retail", "--account", "maya", stdin="agent")
    text = 'The "Old" Mill, 2 Quince Road'
    assert (
        "maya-visa = " in run("cases", "grant", 1, "return", "record=#W1000002", "picked=1", status=2).stderr
    )
    number = run("cases", "grant", 1, "change_account_address", f"new_address={text}").stdout.split()[-1][:-1]
    assert "(account maya)" in run("cases", "commitments", "account:maya").stdout
    assert f"Typed text stays in {number}" in run("audit", "erase", "terminal:me").stdout
    assert f"New address, as typed: “{text}”" in run("cases", "show", number).stdout
    run("cases", "done", number)
    assert "stays" not in run("audit", "erase", "terminal:me").stdout
    shown = run("cases", "show", number).stdout
    assert ("New address: (erased)" in shown, "Quince" in shown) == (True, False)


def test_quotes_that_get_past_the_shell_are_no_part_of_the_text(run):
    run("chat", "retail", "--account", "maya", stdin="agent")
    granted = run("cases", "grant", 1, "change_account_address", 'new_address="2 Quince Road"').stdout
    assert "as typed: “2 Quince Road”" in run("cases", "show", granted.split()[-1][:-1]).stdout


def test_a_commitment_can_be_worked_from_the_command_line(run):
    number = chat(run, "refund RFD512", "yes", OWED_APPROVE_ABOVE="100")[-1]["commitment"]["number"]
    assert "to approve" in run("cases", "commitments").stdout
    assert "is still held" in run("cases", "done", number, status=2).stderr
    run("cases", "approve", number)
    run("cases", "done", number.replace("-", ""))
    assert [each["status"] for each in run("cases", "commitments", "rfd512", "--json").lines[0]] == [
        "fulfilled"
    ]
    assert run("cases", "show", number, "--json").lines[0]["turns"][0]["words"] == "refund RFD512"


def test_a_commitment_is_shown_with_what_its_customer_wrote_afterwards(run):
    made = chat(run, "refund RFD512", "yes", "thanks\x1b[2J", OWED_APPROVE_ABOVE="100")[1]["commitment"]
    shown = run("cases", "show", made["number"]).stdout
    assert ("\n  They wrote afterwards: thanks" in shown, "\x1b" in shown) == (
        True,
        False,
    )
    (file,) = run("cases", "show", made["number"], "--json").lines
    assert (len(file["later"]), file["withdrawn"], file["open_case"]) == (1, False, None)


def test_one_command_pauses_and_one_resumes(run):
    run("pause")
    assert [(each["state"], each["verdict"]) for each in chat(run, "refund RFD512")] == [("flagged", None)]
    run("resume")
    assert chat(run, "refund RFD512")[0]["verdict"] == "owed"


@pytest.mark.parametrize(
    ("env", "named"),
    [
        ({"OWED_DESK": "#support"}, "OWED_DESK: give a platform"),
        ({"OWED_DESK": "discord:12"}, "OWED_DESK is on discord, whose tokens are not set"),
        ({"OWED_DESK_HOURS": "9-5"}, "OWED_DESK_HOURS: "),
        ({"OWED_APPROVE_ABOVE": "1,000"}, "OWED_APPROVE_ABOVE: "),
        ({"OWED_WEBHOOK_URL": "pay.example/hunter2"}, "OWED_WEBHOOK_URL: "),
    ],
)
def test_a_wrong_setting_is_named(run, env, named):
    error = run("serve", "airline", status=2, OWED_API_TOKEN="x", **env).stderr
    assert (error.startswith(named), "hunter2" in error) == (True, False)
