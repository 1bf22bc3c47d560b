"""What has happened in a rehearsal, as the turns of a transcript."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from adapters.tools.replay.recording import expected_text, moment, recorded_turn
from bot.change import Change
from bot.desk.actions import Action, subject_of
from bot.desk.desk import NEED_A_COMMITMENT
from bot.messages import Button, Message, Post
from bot.turn import Turn
from policy import Book

_NAME_A_HELD_REPLY = ("send", "discard")
"""Its id would be another in a replay."""


class Script:
    def __init__(self, at: datetime, edits: Mapping[str, Mapping[str, Any]]) -> None:
        self.turns: list[dict[str, Any]] = []
        self.numbers: list[str] = []
        """Of the commitments, in the order in which they were made."""
        self.obstacle = ""
        """Why it cannot be replayed, if that is known already."""
        self.books: set[str] = set()
        """The digests of the versions that have answered."""
        self._at, self._is_moved = at, False
        self._edits = {reference: dict(facts) for reference, facts in edits.items() if facts}
        self._buttons: list[Button] = []
        self._sent: list[Post] = []
        self._read_locally: set[int] = set()
        self._could_offer_a_code: set[int] = set()

    def clock_moved(self) -> None:
        self._is_moved = True

    def record_edited(self, reference: str, facts: Mapping[str, Any]) -> None:
        if facts:
            self._edits.setdefault(reference, {}).update(facts)

    def sent(self, post: Post) -> None:
        self._sent.append(post)

    def said(self, message: Message) -> str:
        """With the labels of what it pressed."""
        labels = {each.value: each.label for each in self._buttons}
        pressed = [labels[each] for each in (message.button or "").split(",") if each in labels]
        return ", ".join(pressed) or message.text or ", ".join(each.name for each in message.files)

    def bot_answered(self, turn: Turn) -> None:
        message = turn.message
        recorded = recorded_turn(turn, self.said(message) if message.button else message.text)
        self.numbers += [each.number for each in turn.commitments]
        if turn.conversation.code not in (None, turn.scene.conversation.code):
            self.obstacle = "a code was mailed, and it would be another each time"
        if turn.link:
            self.obstacle = "a link code was used, and that works only once"
        if message.waited_for:
            # Its second turn is part of the hand-back that led to it.
            if "reads" in recorded:
                self.turns[-1].setdefault("reads", []).append(recorded["reads"])
            self._expect_what_was_sent()
        else:
            if message.button and (typed := self._typed_instead(turn)):
                del recorded["press"]
                recorded = {"customer": typed} | recorded
            self._add(recorded, turn.scene.book, turn.scene.at)
        if "reads" in recorded and (turn.heard.fallback or not turn.heard.calls):
            self._read_locally.add(len(self.turns) - 1)
        if turn.scene.mailed and not turn.conversation.account:
            self._could_offer_a_code.add(len(self.turns) - 1)

    def otherwise(self, place: int) -> Iterator[dict[str, Any]]:
        """Other ways to write a turn, for where a replay is not set up as the playground is."""
        turn = self.turns[place]
        if place in self._read_locally:
            # A scripted reading counts as a model's, which code completes differently.
            reads = turn["reads"]
            yield turn | {"reads": ["down"] * len(reads) if isinstance(reads, list) else "down"}
        if place in self._could_offer_a_code:
            # A replay has no mail, so its wording offers no code.
            yield turn | {"expect": {key: each for key, each in turn["expect"].items() if key != "text"}}

    def agent_acted(self, action: Action, change: Change | None, book: Book, at: datetime) -> None:
        made = change.commitments if change else ()
        self.numbers += [each.number for each in made if each.number not in self.numbers]
        subject = subject_of(change.subject) if change and change.subject else None
        if action.verb == "note" and subject and subject.kind == "commitment":
            return
        recorded: dict[str, Any] = {"agent": _as_typed(action), "as": action.agent.name}
        if subject and action.verb in NEED_A_COMMITMENT:
            recorded["on"] = self.numbers.index(subject.number) + 1
        self._add(recorded | {"expect": {}}, book, at)

    def _add(self, recorded: dict[str, Any], book: Book, at: datetime) -> None:
        scene: dict[str, Any] = {}
        # A typist's seconds would only clutter it.
        if self._is_moved or abs((at - self._at).total_seconds()) >= 60:
            scene["at"], self._at = moment(at, book), at
        if self._edits:
            scene["records"] = self._edits
        self._is_moved, self._edits = False, {}
        self.books.add(book.digest)
        self.turns.append(scene | recorded | {"expect": recorded["expect"] | {"text": ""}})
        self._expect_what_was_sent()

    def _expect_what_was_sent(self) -> None:
        expect = self.turns[-1]["expect"]
        expect["text"] = "\n\n".join(filter(None, [expect["text"], expected_text(self._sent)]))
        self._buttons += [each for post in self._sent for each in post.buttons]
        self._sent = []

    def _typed_instead(self, turn: Turn) -> str:
        """A transcript presses one button, the latest with its label. Other picks are typed."""
        question, values = turn.scene.conversation.agenda.question, (turn.message.button or "").split(",")
        if (
            len(values) == 1
            and values[0] in {each.label.lower(): each.value for each in self._buttons}.values()
        ):
            return ""
        places = [each.removeprefix(f"{question.token}:") for each in values] if question else []
        if not (question and all(each.isdecimal() and int(each) < len(question.options) for each in places)):
            return ""
        # A label that is a number would be taken for its own.
        if any(each.label.isdecimal() for each in question.options):
            return self.said(turn.message)
        return ", ".join(str(int(each) + 1) for each in places)


def _as_typed(action: Action) -> str:
    if action.verb == "reply":
        return action.text
    return f"!{action.verb} {action.text * (action.verb not in _NAME_A_HELD_REPLY)}".strip()
