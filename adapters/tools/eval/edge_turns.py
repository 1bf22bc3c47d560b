"""What a customer says to reach an example's decision, and what each reply must be."""

from collections.abc import Iterator
from typing import Any

from bot.dialogue.answering import next_question
from bot.dialogue.patterns.choose import is_of_a_job
from bot.reading.describing import MIN_KEY
from guard import plain_wording
from guard.wording.voice import capital, voice_for
from policy import Book, Decision, decide, read_record
from policy.analysis.example import Example
from policy.book import Request
from policy.evaluate.asking import open_count, open_question, worth_offering
from policy.language.types import KEY, Unknown

Say = dict[str, Any]


def turns_for(book: Book, request: Request, example: Example, reference: str) -> Iterator[dict[str, Any]]:
    """The question, then an answer to each that the bot must ask."""
    record = read_record(book, {**example.facts, "reference": reference}) if request.needs_record else None
    granted = [act for act in example.granted if book.acts[act].on_account == request.needs_account]

    def decided(say: Say) -> Decision:
        data: dict[str, Any] = {"account": example.account, "lookups": example.lookups}
        return decide(book, request.name, record, at=example.at, say=say, granted=granted, **data)

    # A row that leads to a refusal is not offered, so it is named at once.
    say: Say = {}
    for name in (name for name, each in book.questions.items() if each.rows and name in example.say):
        now = decided(say | {name: example.say[name]}).moments[0]
        if not isinstance(now.state[name], Unknown) and min(map(len, _keys(example.say[name]))) >= MIN_KEY:
            say[name] = example.say[name]
    turn: dict[str, Any] = {
        "customer": _asking(book, request, reference, say),
        "reads": {"requests": [request.name]},
    }
    expect: dict[str, Any] = {"reading": {"requests": [request.name]}}
    is_made = request.act in granted and not book.acts[request.act or ""].repeatable
    while not is_made and (lacks := next_question(decision := decided(say))):
        step = _answering(decision, lacks, example)
        # They hear that it is owed before they are asked for what it takes, and the edge is of the rule.
        if step is None or (step[0] is not None and decision.standing_now.is_owed):
            break
        typed, answers = step
        if typed is not None:
            yield turn | {"expect": expect | {"state": "awaiting_answer"}}
            is_text = any(each.is_text for each in book.questions.values() if each.name in answers)
            turn, expect = {"customer": typed} | ({"reads": {"say": answers}} if is_text else {}), {}
        say |= answers
    yield turn | {"expect": expect | _outcome(decided(say), is_made=is_made)}


def _asking(book: Book, request: Request, reference: str, rows: Say) -> str:
    voice = voice_for(book)
    asked = capital(voice.text(request.says))
    if voice.language.startswith("en"):
        asked = f"{'Can I have' if request.act else 'Tell me about'} {voice.text(request.says)}"
    named = [*[reference] * bool(book.record.reference and request.needs_record)]
    named += [key for each in rows.values() for key in _keys(each)]
    return f"{asked} ({', '.join(named)})?" if named else f"{asked}?"


def _keys(answer: Any) -> list[str]:
    return [answer] if isinstance(answer, str) else [*answer.values()] if isinstance(answer, dict) else answer


def _answering(decision: Decision, name: str, example: Example) -> tuple[str | None, Say] | None:
    """What is typed, and the answers that it gives. A lone option is not asked for. None if there is none."""
    book, now, voice = decision.book, decision.moments[0], voice_for(decision.book)
    say: Say = dict(decision.say)
    if name != "item" and name not in book.questions:
        counted = open_count(now, [name.partition(".")[0]])
        assert counted
        assert counted.item
        row = counted.item
        count = example.say.get(name, {}).get(row[KEY], str(row[counted.question.type.quantity or ""]))
        return count, {name: say.get(name, {}) | {row[KEY]: count}}
    open_ = open_question(now, name) if is_of_a_job(book, name) else None
    if open_ is None or not (open_.question.rows or open_.question.type.domain):
        name = open_.question.name if open_ else name
        if name not in example.say or name in say:
            return None
        answer = example.say[name]
        has_a_label = isinstance(answer, bool) or (name != "item" and bool(book.questions[name].type.options))
        return voice.show(answer) if has_a_label else str(answer), {name: answer}
    name, rows = open_.question.name, open_.question.rows
    options = [each[KEY] if rows else each for each in worth_offering(now, decision.request.act, open_)]
    if not options:
        return None
    wanted = example.say.get(name, {}).get(open_.item[KEY]) if open_.item else example.say.get(name)
    picks = [
        each for each in options if each in (wanted if isinstance(wanted, list) else [wanted])
    ] or options[:1]
    answer = (
        say.get(name, {}) | {open_.item[KEY]: picks[0]}
        if open_.item
        else picks
        if rows and rows.many
        else picks[0]
    )
    typed = ", ".join(str(options.index(each) + 1) for each in picks)
    return typed if options[1:] else None, {name: answer}


def _outcome(decision: Decision, *, is_made: bool) -> dict[str, Any]:
    request = decision.request
    acts = {"owed": [act for act in decision.owed if act == request.act]}
    acts["unowed"] = [act for act in request.acts if act not in decision.owed]
    if not is_made and decision.verdict == "ask":
        # With nothing to offer, the job ends with no verdict.
        return {"unowed": acts["unowed"]} if acts["unowed"] else {}
    expect: dict[str, Any] = {"verdict": decision.verdict}
    if not is_made:
        expect["rules"] = list(plain_wording(decision).rules)
    return expect | {key: each for key, each in acts.items() if each}
