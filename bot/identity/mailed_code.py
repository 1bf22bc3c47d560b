"""A guest's one-time code: how it is made and checked, where it may be sent, and whom it shows them to be."""

import hmac
import re
import secrets
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from bot.conversation import SentCode
from bot.records import Fields
from policy import Book
from policy.record import owners_of

MINUTES = 10
"""For which a code works."""
MAX_CODES = 5
"""That one person, or one reference, is sent in a day."""
MAX_TO_AN_ADDRESS = 10
"""In a day, however many records hold it."""

# Narrower than the standard: nothing that could end a header, add a recipient, or be decoded into either.
ADDRESS = re.compile(r"(?=.{3,254}\Z)[\w'+&/=-]+(\.[\w'+&/=-]+)*@[\w-]+(\.[\w-]+)+")
# Typed where the address was not known. Someone may well own noemail@gmail.com.
_NOBODYS = re.compile(r"(no[._-]?(e?mail|reply|ne|body)|do[._-]?not[._-]?reply|null|n/?a|unknown)@.*", re.I)


@dataclass(frozen=True, slots=True)
class Addressed:
    """What a code is good for. It is worth nothing in another chat, or once the address has changed."""

    person: str
    reference: str
    address: str = field(repr=False)


def address_of(book: Book, record: Fields | None) -> str:
    """Empty unless the record holds exactly one."""
    cell = record.get(book.record.email or "") if record else None
    address = cell.strip() if isinstance(cell, str) else ""
    return address if ADDRESS.fullmatch(address) and not _NOBODYS.fullmatch(address) else ""


def account_of(record: Fields) -> str | None:
    """None unless exactly one owns it."""
    accounts = [each.removeprefix("account:") for each in owners_of(record) if each.startswith("account:")]
    return (accounts[0] or None) if len(accounts) == 1 else None


def new_code(key: bytes, to: Addressed, now: datetime) -> tuple[str, SentCode]:
    """The digits, and all that is kept of them."""
    digits, salt = f"{secrets.randbelow(10**6):06}", secrets.token_urlsafe(16)
    return digits, SentCode(
        to.reference, salt, _digest(key, salt, to, digits), now + timedelta(minutes=MINUTES)
    )


def is_right(key: bytes, sent: SentCode, to: Addressed, digits: str) -> bool:
    return hmac.compare_digest(sent.digest, _digest(key, sent.salt, to, digits)) and bool(to.address)


def keyed_hash(key: bytes, *parts: str) -> str:
    return hmac.new(key, "\n".join(parts).encode(errors="replace"), "sha256").hexdigest()


def _digest(key: bytes, salt: str, to: Addressed, digits: str) -> str:
    return keyed_hash(key, salt, to.person, to.reference, to.address, digits)
