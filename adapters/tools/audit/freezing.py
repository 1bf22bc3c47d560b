"""A logged conversation as a transcript, with its facts, commitments, clock and model answers frozen."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from adapters.redis.log import Entry
from adapters.tools.audit import stand_ins
from adapters.tools.audit.disguise import Disguise
from adapters.tools.audit.tables import Tables
from adapters.tools.replay.recording import customer_turn, moment
from bot.conversation import ITEM
from bot.desk.cards import spelled_keys
from bot.desk.desk import NEED_A_COMMITMENT
from bot.desk.entries import commitments_in
from bot.log import heard_in
from policy import Book, InputError

PROOF = "Example"


def frozen(
    entries: Sequence[Entry], earlier: Sequence[Entry], book: Book, *, with_words: bool
) -> dict[str, Any]:
    """`entries` have their words. `earlier` are the commitments on their records, as they stood before."""
    return _Freezer(book, earlier, with_words=with_words).transcript(entries)


def _sources(entry: Entry) -> list[Entry]:
    """Its records as their source showed them, since a replayed commitment sets its facts again."""
    records = (each["record"] for each in entry.get("inputs", ()) if each["record"])
    decided = [each | entry.get("lagging", {}).get(each["reference"].upper(), {}) for each in records]
    return [*decided, *entry.get("records", ())]


def _is_row_or_text(book: Book, name: str) -> bool:
    question = book.questions.get(name.partition(".")[0])
    return question is not None and bool(question.rows or question.is_text)


class _Freezer:
    def __init__(self, book: Book, earlier: Sequence[Entry], *, with_words: bool) -> None:
        self._book, self._earlier, self._with_words = book, earlier, with_words
        self._buttons: list[str] = []
        self._disguise = Disguise(book)
        self._numbers = [each["number"] for each in earlier]
        self._first: dict[str, dict[str, Any]] = {}
        self._latest: dict[str, dict[str, Any]] = {}
        self._unowned: set[str] = set()
        self._paused = False
        self._tables = Tables(book, self._disguise)
        self._answered: dict[tuple[str, str | None], Entry] = {}
        """The rows and texts that each request on each record was last decided with."""

    def transcript(self, entries: Sequence[Entry]) -> dict[str, Any]:
        # Labels are learnt first, since a message may name an item before any decision has shown it.
        for given in (each for entry in entries for each in _sources(entry)):
            self._first.setdefault(self._disguise.reference(given["reference"]), self._disguise.facts(given))
        self._latest = dict(self._first)
        for entry in entries:
            self._tables.learn(entry)
            for given in (*entry.get("inputs", ()), *commitments_in(entry)):
                self._disguise.answers(given.get("say") or given.get("answers") or {})
        turns: list[dict[str, Any]] = []
        start = last = moment(datetime.fromisoformat(entries[0]["at"]), self._book)
        firsts: dict[str, dict[str, Any]] = {}
        # Neither changes what the bot does, and a transcript has no place for them.
        for entry in (each for each in entries if not (each.get("edit") or each.get("rating"))):
            if first := firsts.get(entry.get("first_turn") or ""):
                self._second_turn(entry, first, turns)
                firsts[entry["turn"]] = first
                continue
            for turn in self._customer(entry) if "decisions" in entry else self._desk(entry):
                at = moment(datetime.fromisoformat(entry["at"]), self._book)
                turns.append(({"at": at} if at != last else {}) | turn)
                firsts[entry.get("turn", "?")], last = turns[-1], at
        if not turns:
            raise InputError("it has no turn that a transcript can hold")
        is_asked_which = any(each.get("account") and each.get("question") == "record" for each in entries)
        if is_asked_which and len(self._first) == 1 and self._book.record.reference:
            # Or the bot would take their only one for granted.
            self._first[self._disguise.reference("another")] = {}
        document = {
            "at": start,
            "settings": self._settings(entries),
            "commitments": [*map(self._commitment, self._earlier)],
        }
        return {key: each for key, each in document.items() if each} | {
            "records": self._records(),
            **self._tables.at_first(is_linked=any(each.get("account") for each in entries)),
            "turns": turns,
        }

    def _settings(self, entries: Sequence[Entry]) -> dict[str, Any]:
        """Those that the log shows to have been in force."""
        made = [each for entry in entries for each in commitments_in(entry)]
        risks = {
            "proof_alone": any(
                each["record"]
                and self._disguise.reference(each["record"]) in self._unowned
                and not (
                    each["granted_by"]
                    or each.get("approval")
                    or each["status"] == "unapproved"
                    or each["approved_by"]
                )
                for each in made
            ),
            "own_approval": any(
                each["granted_by"] and each["granted_by"] == each["approved_by"] for each in made
            ),
        }
        settings = {
            "shadow": any(each.get("draft") for each in entries),
            "accept": [name for name, is_accepted in risks.items() if is_accepted],
        }
        return {key: each for key, each in settings.items() if each}

    def _records(self) -> list[dict[str, Any]]:
        proof = {self._book.record.proof: PROOF} if self._book.record.proof else {}
        return [
            {
                "reference": reference,
                "owners": [] if reference in self._unowned else ["terminal:me"],
                **proof,
                **facts,
            }
            for reference, facts in self._first.items()
        ]

    def _commitment(self, made: Entry) -> dict[str, Any]:
        given = {
            "record": made["record"] and self._disguise.reference(made["record"]),
            "act": made["act"],
            "item": made["item"] and self._item(made["item"], made["act"]),
            "amount": made["values"].get(
                act.value_name if (act := self._book.acts.get(made["act"])) else "amount"
            ),
            "say": self._disguise.answers(made["answers"]),
            "rules": made["rules"],
            "status": made["status"],
        }
        return {key: each for key, each in given.items() if each}

    def _item(self, key: str, act: str) -> str:
        type_ = self._book.facts[self._book.acts[act].per or ""]
        return self._disguise.item(key) if type_.key and type_.key not in type_.fields else key

    def _with_stand_ins(self, entry: Entry) -> Entry:
        """For the references and the rows that its commands name."""
        reading, disguise = entry["reading"], self._disguise
        references = {
            *disguise.references_in(entry["words"] or ""),
            *(each["reference"].upper() for each in _sources(entry)),
        }

        def hidden(command: Entry) -> Entry:
            changed: dict[str, Any] = {}
            for key in ("record", "task"):
                if (name := command.get(key)) and name not in self._book.requests:
                    is_record = key == "record" or name in references or self._fits(name)
                    changed[key] = disguise.reference(name) if is_record else self._row(name)
            if "records" in command:
                changed["records"] = [*map(disguise.reference, command["records"])]
            if command.get("name") == ITEM:
                changed["value"] = self._row(command["value"])
            return {**command, **changed}

        def is_plain(name: str | None) -> bool:
            return not (name and _is_row_or_text(self._book, name))

        if not reading:
            return entry
        commands = [hidden(each) for each in reading.get("commands", ()) if is_plain(each.get("name"))]
        say = {name: each for name, each in reading["say"].items() if is_plain(name)}
        return {**entry, "reading": {**reading, "commands": commands, "say": say}}

    def _given(self, entry: Entry) -> list[dict[str, Any]]:
        """The rows and texts that its message came to, however they were picked, named or described."""
        reading, heard, found = entry["reading"], heard_in(entry), dict[tuple[str, str | None], Entry]()
        for given in entry["inputs"]:
            task = (
                given["request"],
                given["record"] and self._disguise.reference(given["record"]["reference"]),
            )
            say = self._disguise.answers(
                {name: each for name, each in given["say"].items() if _is_row_or_text(self._book, name)}
            )
            is_new = reading and "Start" in heard and given["request"] in reading["requests"]
            before = {} if is_new else self._answered.get(task, {})
            changed = {name: each for name, each in say.items() if before.get(name) != each}
            # A description that fitted no row, or several, leaves the task as it was.
            is_in_vain = reading and heard == ["Answer"] and not (found or reading["say"])
            found.setdefault(task, changed or (say if is_in_vain else {}))
            self._answered[task] = say
        if "Answer" not in heard and not (reading and "Start" in heard):
            return []
        return [
            {"request": request, **({"record": record} if record else {}), "say": say}
            for (request, record), say in found.items()
            if say
        ]

    def _fits(self, name: str) -> bool:
        pattern = self._book.record.reference
        return bool(pattern and pattern.fullmatch(name))

    def _row(self, key: str) -> str:
        lists = (self._book.facts[each.per] for each in self._book.acts.values() if each.per)
        return (
            self._disguise.item(key)
            if any(each.key and each.key not in each.fields for each in lists)
            else key
        )

    def _customer(self, entry: Entry) -> list[dict[str, Any]]:
        disguise, words = self._disguise, entry["words"]
        named = [disguise.reference(each) for each in disguise.references_in(words or "")]
        given, sources = self._given(entry), _sources(entry)
        if heard_in(entry) == ["LinkAccount"] and entry.get("account") and not entry["decisions"]:
            # A transcript is linked from its start.
            return []
        # Disguised, a word of an option can come out as its whole label, which no model would be asked about.
        is_label = (
            given and words and self._with_words and disguise.text(words) in map(disguise.text, self._buttons)
        )
        if given and (is_label or not entry["reading"]):
            words, entry = stand_ins.SHORT, {**entry, "pressed": False}
        elif self._book.record.summary and heard_in(entry) == ["Use"] and sources and not entry["reading"]:
            # Its menu had all of their records, and the transcript has only those that were decided on.
            words = " ".join(dict.fromkeys(disguise.reference(each["reference"]) for each in sources))
            entry = {**entry, "pressed": False}
        elif entry["secret"] and "found" in entry:
            words = stand_ins.QUESTION
        elif entry["secret"]:
            has_passed = entry["decisions"] or entry["state"] == "awaiting_answer"
            otherwise = "agent" if entry["opened_case"] else "Wrong"
            words = PROOF if has_passed else otherwise
        elif words is None:
            raise InputError(f"the words of entry {entry['id']} have expired or been erased; use --since")
        elif self._with_words or entry["pressed"]:
            words = disguise.text(words)
        else:
            words = self._stand_in(entry, words)
        self._buttons = entry["buttons"] or self._buttons
        decided = {disguise.reference(each["reference"]) for each in _sources(entry)}
        for reference in (each for each in named if each not in decided):
            self._latest.setdefault(reference, self._first.setdefault(reference, {}))
            if entry["state"] == "awaiting_proof":
                self._unowned.add(reference)
        turn = customer_turn(self._with_stand_ins(entry), words) | self._changes(entry)
        if given:
            # Code may have overruled a reading that took their answer for a request.
            reads = turn.get("reads", {}) if {*heard_in(entry)} != {"Answer"} else {}
            turn["reads"] = {key: each for key, each in reads.items() if each} | {"given": given}
        turn["expect"] = turn.pop("expect")  # It reads best last.
        self._numbers += [each["number"] for each in commitments_in(entry)]
        switch = [{"agent": "!pause" if entry["paused"] else "!resume"}] if self._switches(entry) else []
        return [*switch, turn]

    def _second_turn(self, entry: Entry, first: dict[str, Any], turns: list[dict[str, Any]]) -> None:
        """It is part of the resume or hand-back that led to it, and shows what the first turn meant."""
        if entry["secret"] and heard_in(entry) == ["Ignore"]:
            return
        *switch, second = self._customer(entry) or [{}]
        turns += switch
        first.update({key: second[key] for key in ("customer", "press") if key in first and key in second})
        cause = turns[-1]
        if "reads" in second:
            earlier = cause.get("reads", [])
            several = earlier if isinstance(earlier, list) else [earlier]
            cause["reads"] = [*several, second["reads"]] if several else second["reads"]
        cause.update(
            {key: second[key] for key in ("records", "accounts", "lookups", "expect") if key in second}
        )

    def _changes(self, entry: Entry) -> dict[str, Any]:
        """The turn's `records`, if any of its facts have changed."""
        changes = {}
        for given in _sources(entry):
            reference, facts = self._disguise.reference(given["reference"]), self._disguise.facts(given)
            if facts != self._latest[reference]:
                # A fact that has become unknown must be given as nothing.
                changes[reference] = dict.fromkeys(self._latest[reference]) | facts
                self._latest[reference] = facts
        return ({"records": changes} if changes else {}) | self._tables.changes(entry)

    def _stand_in(self, entry: Entry, words: str) -> str:
        text = stand_ins.for_customer(self._book, entry, words, self._buttons, self._disguise)
        return self._disguise.text(text) if text.rstrip("?") in self._buttons else text

    def _switches(self, entry: Entry) -> bool:
        was = self._paused
        self._paused = entry["paused"] or (was and entry["state"] == "with_agent")
        return was != self._paused

    def _desk(self, entry: Entry) -> list[dict[str, Any]]:
        """A time-out happens again by itself. A failed delivery cannot be played."""
        verb, number = entry["action"], entry.get("on", "").partition("commitment:")[2]
        self._numbers += [
            each["number"] for each in commitments_in(entry) if each["number"] not in self._numbers
        ]
        if verb in ("timeout", "park", "note", "retry") or (number and number not in self._numbers):
            return []
        on = {"on": self._numbers.index(number) + 1} if verb in NEED_A_COMMITMENT else {}
        if entry["agent"]["id"] == "webhook":
            return [{"fulfilment": "fulfilled" if verb == "done" else "rejected", **on}]
        text = f"!{verb}"
        if verb == "reply":
            words = self._with_words and entry["words"]
            text = self._disguise.text(words) if words else stand_ins.for_agent(entry)
        if verb == "edit":
            words = self._with_words and entry["words"]
            text += f" {self._disguise.text(words) if words else stand_ins.for_agent({})}"
        if verb == "assign":
            text += f" {self._disguise.agent(entry['move']['agent']['id'])}"
        if verb == "proof":
            reference = self._disguise.reference(entry["proof"]["record"])
            self._latest.setdefault(reference, self._first.setdefault(reference, {}))
            self._unowned.add(reference)
            text += f" record={reference} {PROOF if entry['proof']['is_right'] else 'Wrong'}"
        if verb == "priority":
            text += f" {entry['priority']}"
        if verb == "grant":
            made = self._commitment(commitments_in(entry)[0])
            if "record" in made:
                self._latest.setdefault(made["record"], self._first.setdefault(made["record"], {}))
            details = {key: made[key] for key in ("record", "item") if key in made} | made.get("say", {})
            pairs = (f"{key}={spelled_keys(each)}" for key, each in details.items())
            text = " ".join([text, made["act"], made.get("amount", ""), *pairs])
        return [
            {"agent": text, "as": self._disguise.agent(entry["agent"]["id"]), **on, **self._changes(entry)}
        ]
