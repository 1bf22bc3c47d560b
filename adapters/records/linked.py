"""A file's records, each as it is decided for an owner who is linked."""

from functools import cache

from adapters.records.index import RecordFile
from bot.records import Fields
from policy.book import ACCOUNT
from policy.data import DATA, Data
from policy.record import owners_of


def linked(records: RecordFile) -> list[Fields]:
    """Those that can be read, with the first owning account and the lookups, if `records` has any."""

    @cache
    def data(account: str | None) -> Data:
        return Data(next(iter(records.held(ACCOUNT, account) or ()), None) if account else None, records.held)

    def account_of(fields: Fields) -> str | None:
        owners = (each.partition(":") for each in sorted(owners_of(fields)))
        return next((name for kind, _, name in owners if kind == ACCOUNT), None)

    if not records.tables:
        return records.readable
    return [{**each, DATA: data(account_of(each))} for each in records.readable]
