"""Owed's side of `make bench`, on a few conversations. Nothing here is timed."""

import pytest

from benchmarks.race.decisions import on_the_airline
from benchmarks.race.track import open_track
from benchmarks.race.workload import BOOKS, Workload
from policy import load_book


@pytest.mark.parametrize("book", BOOKS)
def test_no_two_messages_or_references_of_the_workload_are_alike(book):
    workload = Workload(load_book(book))
    texts = [question["text"] for each in workload.conversations(200) for question in each["questions"]]
    assert len({each.partition("?")[0] for each in texts}) == 400
    assert len({each["reference"] for each in workload.records}) == len(workload.records)


@pytest.mark.parametrize("book", BOOKS)
def test_a_turn_makes_one_call_whose_start_never_changes(book):
    """The runner itself fails unless each message is decided as `decide` would."""
    workload = Workload(load_book(book))
    conversations = workload.conversations(10)
    with open_track() as track:
        owed = track.owed("owed", workload, OWED_LOCAL_MODEL="none")
        figures, equipment = track.talk(owed, conversations), owed("equipment")
    assert (figures["turns"], figures["calls"], figures["wordings"]) == (20, {"reading": 20}, {"book": 20})
    starts = {str([each["response_format"], each["messages"][0]]) for each in figures["samples"]["reading"]}
    assert len(starts) == 1
    assert figures["clients"] == [f"AsyncOpenAI/Python {equipment['openai']}"]


def test_the_deciders_meet_both_norms():
    assert {norm for norm, _ in on_the_airline(0.01)["answers"]} == {"obliged", "forbidden"}
