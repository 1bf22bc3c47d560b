"""The task stack and the reply, while one message is being worked on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from bot.commitments.commitment import Commitment
from bot.conversation import Agenda, Question, Task
from bot.dialogue.events import Escalated, Event, Reported
from bot.dialogue.scene import Scene
from bot.reading.commands import Escalate, Which
from bot.replies.say import ABOUT_THE_CASE, Say, report
from guard import Violation
from guard.plan import Promise
from guard.wording.citations import cite, joined
from policy import Decision
from policy.evaluate.timeline import Moment

MAX_REPORTED = 3
MAX_TASKS = 20
"""More than this would not be read before a yes."""
_PERSONAL = ("self_harm", "distress")
"""The phrases of an escalation that a whole channel is not to read."""


@dataclass(slots=True)
class Work:
    scene: Scene
    tasks: list[Task]
    """The stack, with its top first. A task that is altered is a new object, and is decided again."""
    reference: str | None
    question: Question | None
    """The one that was open. A pattern that settles it sets this to None."""
    made: tuple[str, ...]
    lost: tuple[str, ...] | None = None
    signals: tuple[str, ...] = ()
    promises: tuple[Promise, ...] = ()

    answered: list[Task] = field(default_factory=list)
    said: list[Say] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    violations: list[Violation] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)

    narrowed: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """For a choice whose row they have described and not singled out, the keys of those that fit."""
    turned_down: set[str] = field(default_factory=set)
    """The choices to which they have just given a row that cannot be had."""
    ask_first: Question | None = None
    """It goes before whatever the tasks lack."""
    way_out: str | None = None
    """The phrase that offers an agent, if there is nothing else to ask."""
    asks_nothing: bool = False
    """The open question stands, and is not put again."""
    is_uncovered: bool = False
    is_receipt: bool = False
    is_misheard: bool = False
    is_escalated: bool = False
    is_down: bool = False

    @property
    def before(self) -> Agenda:
        return self.scene.conversation.agenda

    @property
    def is_flagged(self) -> bool:
        return self.is_escalated or self.scene.conversation.is_flagged

    @property
    def started(self) -> list[Task]:
        """The tasks that this message has started or altered."""
        return [*filter(self.is_new, self.tasks)]

    @property
    def older(self) -> list[Task]:
        return [each for each in self.tasks if not self.is_new(each)]

    @property
    def current_reference(self) -> str | None:
        return next((each.reference for each in self.tasks if each.reference), self.reference)

    def is_new(self, task: Task) -> bool:
        return not any(task is each for each in self.before.tasks)

    def is_open(self, task: Task) -> bool:
        return any(task is each for each in self.tasks)

    def needs_record(self, task: Task) -> bool:
        request = self.scene.book.requests.get(task.request or "")
        return request is None or request.needs_record

    def in_hand(self, fits: Callable[[Task], bool] = lambda task: True) -> list[Task]:
        """What a follow-up is about: the task that was asked about, or else those that were answered last."""
        is_asked = bool(self.question and self.question.is_of_a_task)
        top = [each for each in self.tasks if each.request == self.tasks[0].request and not each.offers]
        last = [*filter(fits, self.before.last)]
        last = last if last and last[0].reference else [each for each in last if not each.reference]
        groups = (self.started, top if is_asked else [], last, self.tasks)
        return next(filter(None, ([*filter(fits, each)] for each in groups)), [])

    def matching(self, which: Which) -> list[Task]:
        which = replace(which, reference=which.reference and self.scene.key(which.reference))
        return [*filter(which.covers, self.tasks)]

    def push(self, tasks: Iterable[Task]) -> None:
        """Above the older tasks, and below this message's earlier ones. Each takes the place of its twin."""
        new = [replace(each, offers=()) for each in tasks]
        new = [
            each
            for place, each in enumerate(new)
            if not any(_are_twins(each, other) for other in new[:place])
        ]
        self.remove(old for old in self.tasks if any(_are_twins(each, old) for each in new))
        self.tasks = [*self.started, *new, *self.older]

    def swap(self, task: Task, other: Task | None) -> None:
        self.tasks = [*filter(None, (other if each is task else each for each in self.tasks))]

    def remove(self, tasks: Iterable[Task]) -> None:
        gone = [*tasks]
        self.tasks = [each for each in self.tasks if not any(each is other for other in gone)]

    def say(self, phrase: str, *, public: bool = False, **slots: str) -> None:
        self.said.append(Say(self.scene.voice(phrase, **slots), public=public))

    def quote_refusal(self, moment: Moment, act: str, opening: str = "") -> None:
        """Its rules alone, where it is one answer that is refused and not the request."""
        standing, voice = moment.standing(act), self.scene.voice
        parts = [opening and voice(opening), joined(cite(standing, act, moment, voice), voice)]
        self.said.append(Say(" ".join(filter(None, parts)), standing.rules))

    def report(self, commitment: Commitment, *more: str) -> None:
        self.said.append(report(commitment, self.scene.voice, *more))
        self.events.append(Reported(commitment))

    def escalate(self, cause: Escalate, reference: str | None = None) -> None:
        self.events.append(Escalated(cause, reference or self.current_reference))
        self.is_escalated = True
        if cause.phrase:
            self.say(cause.phrase, public=cause.phrase not in _PERSONAL)
        if not cause.keeps_tasks:
            self.answered += self.tasks
            self.tasks, self.question, self.ask_first = [], None, None

    def point_to_case(self) -> None:
        self.said.append(ABOUT_THE_CASE)


def _are_twins(new: Task, old: Task) -> bool:
    """A "what if" leaves the offer of what is owed today standing."""
    is_same = (new.request, new.reference, new.item) == (old.request, old.reference, old.item)
    return is_same and not (new.has_plan and old.offers)
