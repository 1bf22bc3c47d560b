"""How long a decision takes with its lapses, and whether rules about other acts slow it.

python -m benchmarks.decision
"""

import statistics
import timeit
from datetime import UTC, datetime

from adapters.records import open_records
from policy import Book, decide, load_book, parse_book, read_record

AT = datetime(2026, 12, 10, tzinfo=UTC)
AIRLINE = load_book("airline")


def microseconds(book: Book, reference: str, plan: list[str]) -> float:
    record = read_record(book, open_records(AIRLINE).by_reference[reference])
    runs = timeit.repeat(
        lambda: decide(book, "refund", record, at=AT, plan=plan).lapses, number=500, repeat=21
    )
    return statistics.median(runs) / 500 * 1e6


def with_other_rules(count: int) -> Book:
    rules = "".join(
        f"  - {{id: X-{n}, when: price > money({n}) and not flown, obliged: extra, text: More.}}\n"
        for n in range(count)
    )
    return parse_book(AIRLINE.source.replace("\nacts:\n", "\nacts:\n  extra: {says: an extra}\n") + rules)


if __name__ == "__main__":
    for reference, plan in [("RFD512", []), ("RFD512", ["fly"]), ("FUT315", []), ("MOF240", [])]:
        print(f"refund on {reference}, plan {plan}: {microseconds(AIRLINE, reference, plan):.0f} µs")
    crowded = microseconds(with_other_rules(1000), "RFD512", [])
    print(f"refund on RFD512, with 1,000 rules about another act: {crowded:.0f} µs")
