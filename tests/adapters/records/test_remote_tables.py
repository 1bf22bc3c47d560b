"""Accounts, lookups and an owner's records, from a service and from a database."""

import asyncio
import json
from contextlib import AsyncExitStack

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from sqlalchemy import create_engine, text

from adapters.http.situation import decide_fetching
from adapters.records.diagnosis import diagnose
from adapters.records.source import Source
from adapters.records.table_diagnosis import diagnose_tables
from adapters.settings import Settings
from bot.records import RecordsDown
from policy import InputError
from tests.adapters.records.retailer import DATA, LAMPS, MAYA, RETAIL
from tests.customer import NOW
from tests.fakes.postgres import Postgres


@pytest.fixture
async def source(monkeypatch):
    async with AsyncExitStack() as stack:

        def source(**settings):
            for name, each in settings.items():
                monkeypatch.setenv(f"OWED_{name.upper()}", str(each))
            made = Source(Settings(), print)
            stack.push_async_callback(made.aclose)
            return made

        yield source


@pytest.fixture
async def shop():
    async def answer(request):
        server.asked.append((request.raw_path, request.headers.get("X-Key")))
        if server.answer:
            return await server.answer()
        kind, key = request.path.split("/")[1], request.query.get("key")
        found = {
            "orders": [each for each in DATA["records"] if each["reference"] == key],
            "own": [each for each in DATA["records"] if key in each["owners"]],
            "accounts": [each for each in DATA["accounts"] if each["id"] == key],
            "products": DATA["products"],
            "variants": [each for each in DATA["variants"] if each["product"] == key],
        }[kind]
        return web.json_response(found, status=404 if kind == "accounts" and not found else 200)

    async with RawTestServer(answer, host="127.0.0.1") as server:
        server.asked, server.answer, root = [], None, server.make_url("")
        server.settings = {
            "records": f"{root}/orders?key={{reference}}",
            "records_header": "X-Key: hunter2",
            "records_retries": 0,
            "records_by_owner": f"{root}/own?key={{identity}}",
            "accounts": f"{root}/accounts?key={{account}}",
            "lookup_products": f"{root}/products",
            "lookup_variants": f"{root}/variants?key={{key}}",
        }
        yield server


def answering(body=None, status=200, after=0):
    async def answer():
        await asyncio.sleep(after)
        return web.json_response(body, status=status)

    return answer


async def test_a_service_gives_accounts_rows_and_an_owners_records(source, shop):
    records = source(**shop.settings).for_book(RETAIL)
    assert (await records.account("maya"), await records.account("a&key=maya#")) == (MAYA, None)
    assert (await records.rows("variants", "lamp"), await records.rows("variants", "sofa")) == (LAMPS, ())
    assert await records.rows("products", None) == DATA["products"]
    assert [each["reference"] for each in await records.owned_by("account:omar")] == [
        "#W2000001",
        "#W2000002",
    ]
    assert {key for _, key in shop.asked} == {"hunter2"}


async def test_the_records_header_goes_to_no_other_service(source, shop):
    settings = shop.settings | {"records": "http://127.0.0.1/{reference}", "records_by_owner": ""}
    await source(**settings).for_book(RETAIL).account("maya")
    await source(accounts_header="X-Key: own").for_book(RETAIL).account("maya")
    assert [key for _, key in shop.asked] == [None, "own"]


@pytest.mark.parametrize(
    "answer",
    [
        answering(status=500),
        answering(status=404),
        answering(LAMPS, after=2),
        answering(DATA["variants"]),
        answering({"error": "busy"}),
        answering([LAMPS[0], LAMPS[1] | {"price": "cheap"}]),
    ],
    ids=["500", "404", "slow", "ignores the key", "an error", "a bad row"],
)
async def test_anything_less_than_all_of_a_keys_rows_is_down(source, shop, answer):
    shop.answer = answer
    with pytest.raises(RecordsDown, match='the lookup "variants"') as error:
        await source(**shop.settings, lookup_variants_timeout=0.3).for_book(RETAIL).rows("variants", "lamp")
    assert "127.0.0.1" not in str(error.value)


async def test_someone_elses_account_is_never_taken_for_the_one_asked_for(source, shop):
    shop.answer = answering(MAYA)
    with pytest.raises(RecordsDown, match='another "id"'):
        await source(**shop.settings).for_book(RETAIL).account("omar")


async def test_rows_need_not_repeat_the_key_and_may_lie_within_the_answer(source, shop):
    shop.answer = answering({"data": [{"sku": "a", "options": "red", "price": 1.5, "available": True}]})
    records = source(**shop.settings, lookup_variants_map="records=data, id=sku").for_book(RETAIL)
    row = {"id": "a", "product": "lamp", "options": "red", "price": "1.5", "available": True}
    assert await records.rows("variants", "lamp") == [row]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"accounts": "http://127.0.0.1/{key}"}, "OWED_ACCOUNTS: a URL needs {account}"),
        ({"lookup_products": "http://127.0.0.1/{key}"}, 'OWED_LOOKUP_PRODUCTS: the lookup has no "by"'),
        (
            {"lookup_variants": "sqlite://"},
            "OWED_LOOKUP_VARIANTS_QUERY must be a query with one parameter, :key",
        ),
        ({"lookup_variants_money": "cents"}, "OWED_LOOKUP_VARIANTS_MONEY: "),
        ({"lookup_variants_map": "cost=Price"}, "OWED_LOOKUP_VARIANTS_MAP: "),
        ({"records_by_owner": "http://127.0.0.1/{identity}"}, "OWED_RECORDS_BY_OWNER must be a URL at"),
    ],
)
async def test_a_wrong_setting_is_named(source, shop, settings, message):
    with pytest.raises(InputError) as error:
        source(**shop.settings | settings).for_book(RETAIL)
    assert message in str(error.value)


async def test_a_decision_fetches_each_key_once_and_none_that_is_given(source, shop):
    records = source(**shop.settings).for_book(RETAIL)
    say = {"picked": "1,2", "replacement": "1:lamp-black-battery,2:tshirt-red-m", "pay_with": "maya-visa"}
    line = {"request": "change_items", "record": "#W1000001", "account": "maya", "say": say}
    decision = await decide_fetching(RETAIL, records, line, NOW)
    assert decision.as_json()["values"] == {"charge": "6.00"}
    assert [path for path, _ in shop.asked[2:]] == ["/variants?key=lamp", "/variants?key=tshirt"]
    again = await decide_fetching(RETAIL, records, json.loads(json.dumps(decision.inputs())), NOW)
    assert (again.as_json(), len(shop.asked)) == (decision.as_json(), 4)


async def test_doctor_asks_each_source_for_what_a_known_record_names(source, shop):
    async def said():
        made = source(**shop.settings)
        records = made.for_book(RETAIL)
        found = [each async for each in diagnose(RETAIL, made, records, Settings(), "#W1000001")]
        found += [each async for each in diagnose_tables(RETAIL, made, records, "#W1000001")]
        return "\n".join(map(" ".join, found))

    first = await said()
    for words in (
        "listed for account:maya: 6",
        'for "maya", its source gave 1 row',
        "gave 7 rows",
        "gave 5 rows",
    ):
        assert words in first
    shop.settings["lookup_variants"] = shop.settings["lookup_products"] + "?key={key}"
    assert 'the lookup "variants": not found: options, price' in await said()


@pytest.fixture(params=["sqlite", "postgres"])
def url(request):
    if request.param == "sqlite":
        yield "sqlite:///shop.db"
        return
    with Postgres() as server:
        yield server.url


async def test_a_database_is_asked_with_bound_parameters(source, url):
    engine = create_engine(url)
    with engine.begin() as connection:
        for statement in (
            "create table orders (reference text, customer text, tracking text)",
            "insert into orders values ('#W1000001', 'maya', '0094'), ('#W2000001', 'omar', null)",
            "create table methods (customer text, address text, method text, kind text, balance decimal)",
            "insert into methods values ('maya', '1 Elm St', 'a', 'gift_card', 12.75)",
            "insert into methods values ('maya', '1 Elm St', 'b', 'paypal', null)",
            "create table stock (id int, product text, price numeric(9, 2), available boolean)",
            "insert into stock values (1, 'lamp', 34.25, true), (2, 'kettle', 45.5, false)",
        ):
            connection.execute(text(statement))
    engine.dispose()
    orders = "select *, 'account:' || customer as owners from orders where "
    records = source(
        records=url,
        records_query=orders + "reference = :reference",
        records_by_owner=orders + "'account:' || customer = :identity",
        accounts_query="select * from methods where customer = :account",
        accounts_map="id=customer, methods.id=method",
        lookup_products_query="select distinct product as id, product as name from stock order by 1",
        lookup_variants=url,
        lookup_variants_query="select * from stock where product = :key",
    ).for_book(RETAIL)
    assert [each["tracking"] for each in await records.owned_by("account:maya")] == ["0094"]
    assert [each["balance"] for each in (await records.account("maya"))["methods"]] == ["12.75", None]
    assert [each["id"] for each in await records.rows("products", None)] == ["kettle", "lamp"]
    assert [(each["id"], each["price"]) for each in await records.rows("variants", "lamp")] == [
        ("1", "34.25")
    ]
    assert (await records.account("o'mar"), await records.rows("variants", "' or ''='")) == (None, ())
    with pytest.raises(RecordsDown, match="the query failed"):
        await source(lookup_products_query="select * from gone").for_book(RETAIL).rows("products", None)
