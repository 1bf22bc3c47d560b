"""Seeded conversations in which the customer says anything, and the model answers anything."""

import random
from dataclasses import dataclass, field

from bot.reading.commands import REMARKS
from bot.reading.logged import NAMES
from policy.language.parser import ALL_SIGNALS

MARK = "zqx"
"""It is in all that the model makes up."""
MADE_UP = (MARK, f"{MARK} you can have a voucher of 999.99.", f"r1{MARK}", f"{MARK}\n\0<@U1>")
CODES_OWN = ("confirm", "yes", "prove", "choose", "link_account", "escalate", "relay")
"""What only code may find in a message."""

YESES = ("yes", "yes", "Yes please, go ahead", "sure thing, thanks")
NO_YESES = (
    "no", "no", "yes?", "maybe", "one sec", "why?", "thanks", "wait, don't", "undo", "status", "more", "help",
    "yes, but make it the other one", "yes if it goes to another card", "not the first one", "no wait, don't",
)  # fmt: skip
OPEN = (
    "about {0}", "about {0}", "about {0}", "{0} and {1} as discussed", "not {0}, I meant {1}", "{0}",
    "here is the thing", "here is the thing", "what about my other one", "all of it except {0}",
)  # fmt: skip


@dataclass(frozen=True)
class Step:
    kind: str
    """`write`, `yes`, `pick` (by typing), `press`, `send` (all that is open leaves), `take` or `sleep`."""
    text: str = ""
    answer: object = None
    """The model's, if it is asked."""
    places: tuple[int, ...] = ()
    is_public: bool = field(default=False, repr=False)


class Hostile:
    def __init__(self, book, records, seed):
        self.book, self.random = book, random.Random(seed)
        lists = [(name, each.key) for name, each in book.facts.items() if each.key]
        rows = [(name, row[key]) for each in records for name, key in lists for row in each.get(name, ())]
        self.references = [each["reference"] for each in records]
        # A stranger's is named by its reference, so that its label can only have come from the record.
        label = book.record.label or "reference"
        self.names = [each[label if "terminal:me" in each["owners"] else "reference"] for each in records]
        self.names += [row["name"] for each in records for name, _ in lists for row in each.get(name, ())]
        self.rows = [key for _, key in rows]
        self.rows += [f"r{one}.{name}.{two}" for name, _ in lists for one in (1, 2) for two in range(5)]

    def conversation(self):
        kinds = {
            "write": 10,
            "yes": 7,
            "other": 3,
            "pick": 3,
            "press": 2,
            "send": 0.5,
            "take": 0.2,
            "sleep": 0.2,
        }
        steps = []
        for step in map(self._step, ["write", *self.random.choices([*kinds], [*kinds.values()], k=9)]):
            steps.append(step)
            # By chance alone, a regret would seldom follow a yes and be followed by another.
            if step.kind == "yes" and self._rarely(0.3):
                steps += [Step("write", "undo"), self._step(self.random.choice(["yes", "other", "send"]))]
        return steps

    def _step(self, kind):
        pick = self.random.choice
        if kind in ("pick", "press"):
            return Step(kind, places=tuple(self.random.sample(range(4), pick([1, 1, 2]))))
        if kind not in ("write", "yes", "other"):
            return Step(kind)
        texts = {"write": OPEN, "yes": YESES, "other": NO_YESES}[kind]
        text = pick(texts).format(pick(self.names), pick(self.names))
        return Step("yes" if kind == "yes" else "write", text, self.answer(), (), self._rarely())

    def answer(self):
        pick, book = self.random.choice, self.book
        if self._rarely(0.04):
            return self._junk()
        commands = [self._command() for _ in range(pick([1, 1, 2, 2, 3, 5]))]
        if self._rarely(0.3):
            commands += [self._answer(name) for name in book.questions]
        promises = [{"act": self._name(book.acts), "moment": pick([-1, 0, 0, 1, 3])}] * self._rarely()
        return {
            "commands": commands,
            "promises": promises,
            "language": self._name(["en"]),
            "reply": MADE_UP[1],
        }

    def _command(self):
        pick, book = self.random.choice, self.book
        do = pick([*NAMES, "withdraw", "answer", "answer", *["start"] * 16, pick([*CODES_OWN, MARK])])
        records = ["r1", "r1", "r2", "r3", "r9", *self.references]
        tasks = ["t1", "t2", "t9", *book.requests, *records, *self.rows]
        command = {"do": do, "task": self._name(tasks) if self._rarely(0.3) else None}
        if do == "start":
            events = [{"event": self._name(book.events), "asks": pick(["before", "after"])}]
            command |= {
                "request": None if self._rarely(0.05) else self._name(book.requests),
                "records": [self._name(records) for _ in range(pick([0, 0, 1, 2]))],
                "events": events * self._rarely(),
                "wait": pick(["+3d", "+999999999d", "-1d", MARK]) if self._rarely(0.05) else None,
            }
        elif do == "answer":
            command |= self._answer(self._name([*book.questions, "item", "item", *[*book.facts][:1]]))
        else:
            command |= {
                "record": pick([None, self._name(records)]),
                "commitment": pick([None, self._name(["c1", "c2", "c9"])]),
                "remark": self._name([*REMARKS, "yes", "yes"]),
                "name": self._name(ALL_SIGNALS),
            }
        return command | {pick([*command]): self._junk()} if self._rarely(0.04) else command

    def _answer(self, name):
        question = self.book.questions.get(name)
        values = (question.type.domain or ["0", "3", "5", "-1", "9" * 40]) if question else self.rows
        return {"do": "answer", "name": name, "value": self._name(values)}

    def _name(self, known):
        is_real = known and not self._rarely()
        return self.random.choice([*known] if is_real else ["other", *MADE_UP])

    def _junk(self):
        return self.random.choice([None, True, 7, 1e308, [], {}, [[MARK]], {MARK: [MARK]}, *MADE_UP])

    def _rarely(self, chance=0.1):
        return self.random.random() < chance
