from pathlib import Path
from typing import get_args

from bot.conversation import State
from bot.diagram import diagram
from bot.events import Attested, Compared, Event
from bot.machine import IN_ANY_STATE, TABLE


def test_every_state_has_a_move_for_every_event_that_can_reach_it():
    assert set(TABLE) == {state for each in get_args(State) for state in get_args(each)}
    for state, row in TABLE.items():
        missing = set(get_args(Event)) - {*IN_ANY_STATE, *row}
        assert missing == (set() if state == "awaiting_proof" else {Attested, Compared})


def test_the_diagram_in_the_docs_is_that_of_the_table():
    assert diagram() in (Path(__file__).parents[2] / "docs/conversation.md").read_text(encoding="utf-8")
