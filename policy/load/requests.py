"""Reads a book's requests, and works out what each needs: a record, the account or neither."""

from collections.abc import Mapping
from dataclasses import replace

from policy.book import Act, Event, Question, Request, Rule, Subject, Text
from policy.language.parser import Scope
from policy.language.types import Type
from policy.load import jobs
from policy.load.document import Node
from policy.load.draft import Draft
from policy.load.subjects import names_behind, subject_of
from policy.mistakes import InputError


def read_request(
    draft: Draft,
    name: str,
    node: Node,
    acts: Mapping[str, Act],
    subjects: Mapping[str, Subject],
    statements: Mapping[str, Rule],
    events: Mapping[str, Event],
    scope: Scope,
) -> Request:
    if node and not {"act", "tell", "show"} & node.entries.keys():
        draft.report.add(node.line, f'the request "{name}" needs "act", "tell" or "show"')
    if node["act"] and node["show"]:
        draft.report.add(node["show"].line, '"show" does not go with "act"; make it a request of its own')
    act = next(iter(draft.names(node["act"], "act", acts)), None)
    related = draft.names(node["instead"], "act", acts)
    if act:
        companions = (other for rule, _ in subjects[act].rules for other in rule.norms.get("obliged", ()))
        related = (act, *related, *acts[act].excludes, *companions)
    told = [statements[each] for each in draft.names(node["tell"], "statement", statements)]
    shows = jobs.read_shown(draft, node["show"], scope)
    tells = subject_of(None, [(each, "tell") for each in told], events) if told or shows else None
    says = draft.text(node["says"]) or (
        acts[act].says if act else Text({draft.languages[0]: name.replace("_", " ")})
    )
    examples = draft.words(node["examples"])
    own, of_act = draft.words(node["words"]), acts[act].words if act else {}
    words = {language: (*own.get(language, ()), *of_act.get(language, ())) for language in draft.languages}
    related = tuple(dict.fromkeys(related))
    return Request(name, says, act, related, tells, examples, words, False, shows)


def with_needs(
    request: Request,
    subjects: Mapping[str, Subject],
    questions: Mapping[str, Question | None],
    facts: Mapping[str, Type | None],
) -> Request:
    subject, told = subjects.get(request.act or ""), request.tells.rules if request.tells else ()
    formulas = [each.formula for each in request.shows]
    formulas += [formula for rule, _ in told for formula in (rule.when, *rule.values.values())]
    uses = names_behind(subject, formulas, questions)
    if subject and subject.act:
        on_account = subject.act.on_account
        return replace(request, uses=uses, needs_record=not on_account, needs_account=on_account)
    reads_grants = any(part.op == "granted" for each in formulas for part in each.expression.walk())
    request = replace(request, uses=uses, needs_record=reads_grants or not uses.isdisjoint(facts))
    return replace(request, needs_account=request.uses_account and not request.needs_record)


def check_on_account(
    subject: Subject,
    questions: Mapping[str, Question | None],
    facts: Mapping[str, Type | None],
    *,
    has_account: bool,
) -> None:
    if not has_account:
        raise InputError('"on: account" needs the account\'s facts; add "account" at the top')
    if used := sorted(names_behind(subject, [], questions).intersection(facts)):
        raise InputError(f'an act on the account has no record, and this one uses the fact "{used[0]}"')
    if subject.act and subject.act.per:
        raise InputError('an act on the account has no record, so it cannot have "per"')
