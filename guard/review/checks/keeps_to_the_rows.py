"""Where only some of a record's rows are picked, nothing is promised of the whole record or of its total."""

from guard.review.grounds import Unsupported
from guard.review.said import Said
from policy.language.types import MONEY, Money, Unknown


def keeps_to_the_rows(said: Said) -> None:
    grounds, state = said.grounds, said.moment.state
    if not (said.promises and any(len(rows) < len(state[name]) for name, rows in grounds.picked.items())):
        return
    if said.claim.has("whole"):
        raise Unsupported("only some of the rows are picked")
    values = (each for act in said.acts for each in said.moment.standing(act).values.values())
    amounts = {each.amount for each in values if isinstance(each, Money)}
    for name, type_ in grounds.book.facts.items():
        is_another = type_ == MONEY and not isinstance(state[name], Unknown) and state[name] not in amounts
        if is_another and {each.text for each in said.claim.tokens}.issuperset(name.split("_")):
            raise Unsupported(f"the amount owed is not the {name.replace('_', ' ')}")
