"""The retail book, with a change or two, and a small shop to decide on."""

import re

from policy import decide, load_book, parse_book, read_record
from tests.customer import NOW

RETAIL = load_book("retail")

ORDER = {
    "reference": "#W0000001",
    "status": "delivered",
    "total": "50.00",
    "paid_with": "visa",
    "address": "1 Elm Street",
    "items": [
        {
            "id": "1",
            "variant": "lamp-white",
            "product": "lamp",
            "name": "Lamp",
            "options": "white",
            "price": 30,
        },
        {"id": "2", "variant": "mug-red", "product": "mug", "name": "Mug", "options": "red", "price": 20},
    ],
}
ACCOUNT = {
    "address": "2 Oak Road",
    "methods": [
        {"id": "visa", "kind": "credit_card", "name": "Visa"},
        {"id": "gift", "kind": "gift_card", "name": "Gift card", "balance": "5.00"},
        {"id": "paypal", "kind": "paypal", "name": "PayPal"},
    ],
}
LOOKUPS = {
    "products": [{"id": "lamp", "name": "Lamp"}, {"id": "mug", "name": "Mug"}],
    "variants": [
        {
            "id": f"{product}-{colour}",
            "product": product,
            "options": colour,
            "price": price,
            "available": is_there,
        }
        for product, colour, price, is_there in [
            ("lamp", "white", "30.00", True),
            ("lamp", "blue", "35.00", True),
            ("lamp", "gold", "35.01", True),
            ("lamp", "black", "30.00", False),
            ("mug", "red", "20.00", True),
            ("mug", "green", "18.00", True),
        ]
    ],
}


def changed(*edits):
    """Its source, with the first of each pair of texts replaced by the second, once."""
    source = RETAIL.source
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in source, old
        source = source.replace(old, new, 1)
    return source


def retail_with(*edits):
    """Without its tools, which would have to follow an edit to what an act takes."""
    return parse_book(re.sub(r"(?s)\ntools:.*?(?=\nrules:)", "", changed(*edits)))


def asked(request, facts=None, book=RETAIL, account=ACCOUNT, lookups=LOOKUPS, **say):
    record = read_record(book, ORDER | (facts or {})) if book.requests[request].needs_record else None
    return decide(book, request, record, at=NOW, say=say, account=account, lookups=lookups)
