"""Escaping, a company's own words, rows for line items, and real shops' layouts with rows of our own."""

import io
from decimal import Decimal

import pytest
from dotenv import dotenv_values

from policy import InputError, load_book, parse_book, read_record
from policy.record import FAULT
from tests.adapters.records.exports import ORDERS, Says, opened, outcome, read
from tests.books import ask, owes, small
from tests.customer import AIRLINE, SAMPLES, Customer, reads
from tests.manual import blocks_of

LINES = "items.sku=SKU, items.price=Line price"


def test_a_cell_that_is_guarded_against_formulas_is_read():
    book = small(owes(values={"amount": "price + discount"}), facts={"price": "money", "discount": "money"})
    fields = opened("reference,price,discount\nO1,80.00,'-12.50\n", book).get("O1")
    assert ask(book, fields).values["amount"].amount == Decimal("67.50")


@pytest.mark.parametrize("cell", ["'1008", '"=""1008"""', '="1008"', "1008.0", " 1008"])
def test_a_reference_that_was_escaped_or_taken_for_a_number_is_found(cell):
    assert opened(f"reference,price\n{cell},5.00\n").get("1008")["reference"] == "1008"


@pytest.mark.parametrize(
    ("fact", "cell", "value"),
    [
        ("day", '="2026-12-01"', "2026-12-01"),
        ("gift", "'TRUE", True),
        ("status", "'Pending", "pending"),
        ("count", "'+3", "3"),
    ],
)
def test_escaping_is_undone_in_a_cell_of_any_type(fact, cell, value):
    assert read(fact, cell) == value


@pytest.mark.parametrize(
    ("cell", "given", "passes"),
    [
        ("O&#039;Dwyer", "O'Dwyer", True),
        ("Ash &amp; Elm", "Ash & Elm", True),
        ("Ash &amp;amp; Elm", "Ash & Elm", True),
        ("M&uuml;ller", "Müller", True),
        ("Smith&nott", "Smith&nott", True),
        ("Ash &amp; Elm", "Elm", False),
    ],
)
async def test_a_proof_with_an_exporters_entities_passes(memory, cell, given, passes):
    me = Customer(memory, records=opened([SAMPLES.get("OTH900") | {"last_name": cell}], AIRLINE))
    await me.say("refund OTH900", reads("refund"))
    assert ("CAD 518.75" in (await me.say(given)).text) is passes


@pytest.mark.parametrize(
    ("fact", "cell", "values", "value"),
    [
        (
            "status",
            "Partially fulfilled",
            "status: partially_fulfilled=pending, canceled=cancelled",
            "pending",
        ),
        ("status", "canceled", "", Says("OWED_RECORDS_VALUES", "status: canceled=")),
        ("status", "Cancelled", "status: *=pending", "cancelled"),
        ("status", "On hold", "status: *=pending", "pending"),
        ("status", "On hold", "status: On hold=", None),
        ("status", "None", "", "none"),
        ("status", "", "status: *=pending", None),
        *(("gift", each, "gift: *=yes, =no", "no") for each in ("", "NULL", "0000-00-00 00:00:00")),
        ("gift", "2026-12-01 09:00", "gift: *=yes, =no", "yes"),
        ("gift", "2026-12-01 09:00", "", Says("OWED_RECORDS_VALUES")),
    ],
)
def test_a_companys_own_words_are_mapped_and_never_guessed(fact, cell, values, value):
    assert read(fact, cell, values=values) == value


@pytest.mark.parametrize(
    ("values", "why"),
    [
        ("staus: a=pending", 'did you mean "status"'),
        ("status: a=pendng", 'did you mean "pending"'),
        ("a=b", "is not like"),
    ],
)
def test_a_mistake_in_the_words_is_named(values, why):
    with pytest.raises(InputError, match=f"OWED_RECORDS_VALUES: .*{why}"):
        opened([], values=values)


@pytest.mark.parametrize("later", ["A,,,", "A,30.00,CAD,Roy", "A,30.00,CAD,Gagnon", ",,,"])
def test_the_rows_of_one_order_fill_its_list(later):
    text = "reference,price,currency,last_name,SKU,Line price,quantity\n"
    text += f"A,30.00,CAD,Roy,a,10.00,1\n{later},b,20.00,2\nB,5.00,CAD,Li,a,5.00,1\n"
    records = opened(text, map=LINES)
    assert records.get("A") == {
        "reference": "A",
        "last_name": "Roy",
        "price": "30.00",
        "items": [
            {"sku": "a", "price": "10.00", "quantity": "1"},
            {"sku": "b", "price": "20.00", "quantity": "2"},
        ],
    }
    assert len(records.get("B")["items"]) == 1


@pytest.mark.parametrize(
    ("rows", "items"),
    [
        ("A,30.00,CAD,a,10.00\nB,1.00,CAD,c,1.00\nA,,,b,20.00", ["10.00", "20.00"]),
        ("A,30.00,CAD,,", []),
        ("A,30.00,EUR,a,10.00\nA,,,b,20.00", [None, None]),
        (
            "A,30.00,CAD,a,10.00\nA,31.00,CAD,b,20.00",
            Says(":3: another record has the reference", "another price"),
        ),
        ("A,30.00,CAD,a,10.00\n,,,,10.00", Says(":3:", "may be a line or a total")),
        ("A,30.00,CAD,a,10.00\nA,30.0,CAD,b,20.00", ["10.00", "20.00"]),
        ("A,30.00,CAD,a,10.00\nA,,,b,3.3333333333333335", ["10.00", None]),
    ],
)
def test_rows_that_do_not_make_one_order_are_not_guessed_at(rows, items):
    fields = opened(f"reference,price,currency,SKU,Line price\n{rows}\n", map=LINES).get("A")
    assert (fields.get(FAULT) or [each["price"] for each in fields["items"]]) == items


@pytest.mark.parametrize(("sku", "why"), [("a", "two entries have the same"), ("", "an entry has no")])
def test_lines_that_cannot_be_told_apart_leave_only_their_list_unknown(sku, why):
    records = opened(f"reference,price,SKU,Line price\nA,30.00,a,10.00\nA,,{sku},20.00\n", map=LINES)
    assert (outcome(records, "price"), outcome(records, "items")) == (
        "30.00",
        Says(why, "no key in the book"),
    )


def test_a_file_that_holds_one_page_of_a_list_is_not_taken_for_all_of_it():
    order = {"reference": "A", "lines": {"data": [{"sku": "a"}], "has_more": True}}
    assert outcome(opened([order], map="items=lines.data"), "items") == Says("only the first page")
    with pytest.raises(InputError, match="one page of a longer list"):
        opened({"data": [order], "has_more": True}, map="records=data")
    assert opened({"data": [order], "has_more": False}, map="records=data").get("A")


def test_a_row_for_each_ticket_fills_a_list_with_a_map_in_it():
    book, text = (
        load_book("carrier"),
        "PNR,Cabin,Leg,Fare,Up\nABC123,Economy,On time,180.00,420.00\nABC123,Economy,On time,180.00,420.00\n",
    )
    mapping = "reference=PNR, segments.status=Leg, segments.price=Fare, segments.fares.business=Up"
    leg = {"status": "on_time", "price": "180.00", "fares": {"business": "420.00"}}
    assert opened(text, book, map=mapping).get("ABC123")["segments"] == [leg, leg]


def test_a_column_that_is_mapped_to_the_order_is_no_field_of_its_lines():
    records = opened("Name,SKU,Line price\nA,a,10.00\n", map=f"reference=Name, {LINES}")
    assert records.get("A")["items"] == [{"sku": "a", "price": "10.00"}]


def test_a_book_with_no_list_takes_an_orders_first_row():
    text = "Name,Fulfilled at,Lineitem name\nORD-1001,2026-12-01,Lamp\nORD-1001,,Mug\n"
    records = opened(text, load_book("shop"), map="reference=Name, delivered_on=Fulfilled at")
    assert (records.get("ORD-1001")["delivered_on"], records.warnings) == ("2026-12-01", [])


@pytest.mark.parametrize(
    ("document", "entry"),
    [
        ({"order": {"reference": "A", "price": "5.00"}}, '"records=order"'),
        ({"ok": True, "data": {"orders": [{"reference": "A"}]}}, '"records=data.orders"'),
        ({"order": {"order_number": 1, "total": "5.00"}}, '"records=order, reference=order_number"'),
    ],
)
def test_wrapped_json_is_told_what_to_map(document, entry):
    with pytest.raises(InputError, match=entry):
        opened(document)
    assert len(opened(document, map=entry.strip('"')).by_reference) == 1


def test_the_survey_has_the_columns_that_are_not_used_and_the_names_that_are_not_found():
    row = {"reference": "A", "total": {"amount": "5.00", "currency": "CAD", "tax": "1"}, "note": {"a": 1}}
    survey = opened(
        [row | {"items": [{"sku": "a", "price": "5.00", "colour": "red"}]}], map="price=total.amount"
    ).survey
    assert survey.unused == ["total.tax", "note", "items.colour"]
    assert survey.missing == [
        "owners",
        "last_name",
        "rate",
        "count",
        "day",
        "booked_at",
        "gift",
        "status",
        "items.name",
        "items.quantity",
    ]


SHOPIFY = """\
Name,Email,Financial Status,Paid at,Fulfillment Status,Fulfilled at,Currency,Subtotal,\
Shipping,Taxes,Total,Discount Amount,Created at,Lineitem quantity,Lineitem name,Lineitem price,Lineitem sku,\
Billing Name,Billing Zip,Cancelled at,Id
#1003,ana@example.com,paid,2026-12-01 09:00:05 -0500,partial,,CAD,70.00,5.00,0.00,75.00,0.00,\
2026-12-01 09:00:00 -0500,1,Desk lamp,50.00,LAMP,Ana Roy,'02138,,5001
#1003,ana@example.com,,,,,,,,,,,2026-12-01 09:00:00 -0500,2,Mug &amp; saucer,10.00,MUG,,,,
"""
WOOCOMMERCE = [
    {
        "id": 1003,
        "number": "1003",
        "status": "processing",
        "currency": "CAD",
        "currency_symbol": "$",
        "date_created": "2026-12-01T09:00:00",
        "date_created_gmt": "2026-12-01T14:00:00",
        "total": "75.00",
        "billing": {"last_name": "Roy", "postcode": "02138"},
        "line_items": [
            {"id": "LAMP", "name": "Desk lamp", "quantity": 1, "total": "50.00", "sku": "LAMP", "price": 50},
            {
                "id": "MUG",
                "name": "Mug &amp; saucer",
                "quantity": 2,
                "total": "10.00",
                "sku": "MUG",
                "price": 3.3333333333333335,
            },
        ],
    }
]
STRIPE = {
    "object": "list",
    "data": [
        {
            "id": "in_1",
            "number": "1003",
            "created": 1796133600,
            "currency": "cad",
            "amount_paid": 7500,
            "status": "paid",
            "customer_address": {"postal_code": "02138"},
        }
        | {
            "lines": {
                "data": [
                    {
                        "id": "LAMP",
                        "description": "Desk lamp",
                        "amount": 5000,
                        "currency": "cad",
                        "quantity": 1,
                    },
                    {
                        "id": "MUG",
                        "description": "Mug & saucer",
                        "amount": 1000,
                        "currency": "cad",
                        "quantity": 2,
                    },
                ]
            }
        }
    ],
}
STRIPE_CSV = "id,Created date (UTC),Amount,Currency,Converted Amount,"
STRIPE_CSV += "Converted Currency,Status,Card Address Zip\n"
STRIPE_CSV += "1003,2026-12-01 14:00:00,55.00,eur,75.00,cad,Paid,02138\n"


def documented():
    """The settings of each block in the manual's section on shops."""
    for block in blocks_of("docs/records.md"):
        if not any(shop in block.lead for shop in ("Shopify's", "WooCommerce's", "Stripe's")):
            continue
        settings = dotenv_values(stream=io.StringIO(block.text))
        yield {
            name.removeprefix("OWED_RECORDS_").lower(): each
            for name, each in settings.items()
            if name != "OWED_RECORDS"
        }


@pytest.mark.parametrize(
    ("content", "settings"),
    list(zip([SHOPIFY, WOOCOMMERCE, STRIPE, STRIPE_CSV], documented(), strict=True)),
    ids=["shopify", "woocommerce", "stripe", "stripe-csv"],
)
def test_one_order_is_the_same_in_each_shops_layout_with_the_manuals_settings(content, settings):
    book = parse_book(ORDERS.source.replace("last_name", "zip"))
    (fields,) = opened(content, book, pays=True, **settings).by_reference.values()
    facts = read_record(book, fields).facts
    assert (fields["zip"], facts["price"], facts["booked_at"], facts["status"]) == (
        "02138",
        75,
        1796133600,
        "pending",
    )
    lines = [] if content == STRIPE_CSV else [(50, 1, "LAMP", "Desk lamp"), (10, 2, "MUG", "Mug & saucer")]
    assert [tuple(each.values()) for each in facts["items"] if isinstance(each, dict)] == lines
