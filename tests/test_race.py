"""Owed's side of `make bench`, on a few conversations. Nothing here is timed."""

from benchmarks.race.track import open_track
from benchmarks.race.workload import SITUATIONS, Workload, moments
from tests.customer import AIRLINE


def test_no_two_messages_of_the_workload_are_alike():
    conversations = Workload(AIRLINE).conversations(1000)
    texts = [question["text"] for each in conversations for question in each["questions"]]
    assert len({*texts, *(each["reference"] for each in conversations)}) == 3000


def test_a_warm_turn_makes_one_call_whose_start_never_changes_and_a_bare_reference_none():
    workload = Workload(AIRLINE)
    first = workload.conversations(20)
    with open_track() as track:
        again = [
            each | {"person": record["owners"][0], "reference": record["reference"]}
            for each, record in zip(first, map(workload.record, SITUATIONS * 2), strict=True)
        ]
        owed = track.owed("owed", workload.records, OWED_LOCAL_MODEL="none")
        cold, warm = track.talk(owed, first), track.talk(owed, again)
        answers = owed("decide", moments=moments(), seconds=0.01)["answers"]
    assert cold["calls"]["wording"] > 0
    assert (warm["messages"], warm["calls"], warm["wordings"]) == (60, {"reading": 40}, {"model": 40})
    assert (
        len({str([each["response_format"], each["messages"][0]]) for each in warm["samples"]["reading"]}) == 1
    )
    assert {norm for norm, _ in answers} == {"obliged", "forbidden"}
