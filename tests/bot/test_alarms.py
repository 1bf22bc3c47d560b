"""Self-harm, distress and legal threats: what code finds, and what becomes of each."""

from pathlib import Path

import pytest
import yaml

from bot.dialogue.escalation import DEFAULTS, alarm_in
from bot.reading.alarms import find_alarm
from tests.customer import AIRLINE, airline_with

LABELLED = yaml.safe_load(Path(__file__).with_name("alarms.yaml").read_text("utf-8"))
HARM, THREAT = "i want to kill myslef", "you will hear from my lawyer"


def with_rule(when, priority="low"):
    return airline_with(
        "\nrules:", f"\nescalate: [{{id: OWN, when: '{when}', priority: {priority}}}]\nrules:"
    )


@pytest.mark.parametrize("language", ["en", "pl", "es", "fr"])
@pytest.mark.parametrize("signal", LABELLED)
def test_code_tells_plain_words_from_idioms(signal, language):
    wanted = None if signal == "none" else (signal, language)
    assert [each for each in LABELLED[signal][language] if find_alarm(each) != wanted] == []


def test_a_message_that_no_reader_sees_gets_the_default():
    assert alarm_in(AIRLINE, f"{THREAT}. {HARM}") == DEFAULTS["self_harm"]
    assert alarm_in(AIRLINE, THREAT) == DEFAULTS["legal_threat"]
    assert alarm_in(AIRLINE, "this wait is killing me") is None


@pytest.mark.parametrize(
    ("when", "text", "priority"),
    [
        ("legal_threat", THREAT, "low"),
        ("legal_threat and price > 1", THREAT, "urgent"),
        ('legal_threat and today < date("2020-01-01")', THREAT, "urgent"),
        ("self_harm", HARM, "low"),
        ("distress", HARM, "urgent"),
    ],
)
def test_a_rule_sets_its_priority_only_if_it_names_the_signal_and_surely_holds(when, text, priority):
    cause = alarm_in(with_rule(when), text)
    assert (cause.priority, cause.phrase) == (priority, find_alarm(text).signal)
