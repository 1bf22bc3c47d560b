"""Whom the author can be."""

from typing import NamedTuple

from adapters.records import RecordFile
from policy.book import ACCOUNT
from policy.record import owners_of

MAX_LISTED = 100


class Customer(NamedTuple):
    person: str
    account: str | None = None
    """The one to which they are linked."""

    @property
    def name(self) -> str:
        return self.account or self.person.removeprefix("terminal:")


STRANGER = Customer("terminal:stranger")


def customers_of(records: RecordFile, first: Customer) -> dict[Customer, str]:
    """Each with a label: accounts, then other owners, then someone who must give a proof."""
    owners = dict.fromkeys(each for fields in records.readable for each in sorted(owners_of(fields)))
    accounts = [each.removeprefix("account:") for each in owners if each.startswith("account:")]
    accounts += records.tables[ACCOUNT].by_key if ACCOUNT in records.tables else ()
    linked = [Customer("terminal:me", each) for each in dict.fromkeys(accounts)]
    others = [Customer(each) for each in owners if not each.startswith("account:")]
    everyone = [first, *linked[:MAX_LISTED], *others[:MAX_LISTED], STRANGER]
    return {each: _label(each, is_owner=each.person in owners) for each in everyone}


def _label(customer: Customer, *, is_owner: bool) -> str:
    if customer.account:
        return f"Account {customer.account}"
    if customer == STRANGER and not is_owner:
        return "A stranger"
    return f"{'Owner' if is_owner else 'Guest'} {customer.name}"
