"""The answers in an agent's grant: all that its act takes, and each one among the book's options."""

from collections.abc import Mapping

from bot.desk.refusal import Refusal
from policy.book import ACCOUNT, Question
from policy.evaluate.asking import Open, lacking, open_question
from policy.evaluate.choices import pairs_in
from policy.evaluate.norms import OUT_OF_RANGE
from policy.evaluate.timeline import Moment
from policy.language.types import BOOL, KEY, LABEL, Unknown
from policy.mistakes import quoted

MAX_LISTED = 25


def check_range(now: Moment, say: Mapping[str, str]) -> None:
    """Raises `Refusal` for one of these answers that the book does not admit."""
    questions = now.book.questions
    for name in (each for each in now.state[OUT_OF_RANGE] if each in say):
        given = " ".join(f"{each}={quoted(say[each])}" for each in (name, f"{name}.quantity") if each in say)
        if questions[name].rows:
            raise Refusal(f"{given} is not among the options. {how_to_answer(open_question(now, name))}")
        raise Refusal(f"{name} cannot be {quoted(say[name])}: {_limits(questions[name])}.")


def check_answers(now: Moment, act: str, say: Mapping[str, str]) -> None:
    """Raises `Refusal`, with what could be given instead."""
    check_range(now, say)
    questions = now.book.questions
    unread = (each for each in say if each in questions and isinstance(now.state[each], Unknown))
    if name := lacking(now, act) or next((each for each in unread if questions[each].rows), None):
        asked = open_question(now, name)
        raise Refusal(
            f"It cannot be carried out without an answer to {asked.question.name}. {how_to_answer(asked)}"
        )
    for name, question in questions.items():
        if question.rows and name in say:
            of_rows = name if question.rows.each else question.count_name
            chosen = now.state[name]
            rows = chosen if isinstance(chosen, tuple) else [chosen]
            keys = {*chosen} if question.rows.each else {each[KEY] for each in rows}
            for key in pairs_in(of_rows, say[of_rows]).keys() - keys if say.get(of_rows) else ():
                raise Refusal(f"{of_rows} has an answer for {quoted(key)}, which is not picked.")


def _limits(question: Question) -> str:
    if not question.is_text:
        return "it is outside the book's range"
    size = f"{question.least} to {question.most}" if question.least else f"at most {question.most}"
    return f"the book takes {size} characters" + ", in its pattern" * bool(question.pattern)


def how_to_answer(asked: Open) -> str:
    question, name = asked.question, asked.question.name
    if any(each.startswith(f"{ACCOUNT}.") for each in asked.missing):
        return "Its options are in the owner's account, which this customer has not linked."
    if asked.missing:
        return f"Its options need {', '.join(sorted(asked.missing))}, which cannot be had."
    if not question.rows:
        options = "yes|no" if question.type == BOOL else "|".join(question.type.options)
        return f'Add {name}="...".' if question.is_text else f"Add {name}={options or 'ANSWER'}."
    about = f" for {_row(asked.item)}" if asked.item else ""
    if not asked.rows:
        return f"There is no option{about}."
    form = f"{asked.item[KEY]}:KEY" if asked.item else "KEY"
    form += ",..." if question.rows.many or asked.item else ""
    form += f" [{question.count_name}=KEY:COUNT]" if question.type.quantity else ""
    listed = [*map(_row, asked.rows[:MAX_LISTED])]
    listed += [f"and {len(asked.rows) - MAX_LISTED:,} more"] if asked.rows[MAX_LISTED:] else []
    return f"Write {name}={form}. The keys{about} are: {'; '.join(listed)}."


def _row(row: Mapping[str, object]) -> str:
    return " ".join(f"{row[KEY]} = {row[LABEL]}".split())
