"""Whole jobs through `serve`, each platform's own controls, and its markup."""

import json
from pathlib import Path

import pytest

from bot.change import Change
from bot.conversation import Conversation
from tests.fakes.discord import until
from tests.office import OnSlack, plain
from tests.shopping import DELIVERED, PENDING, Shop

HOSTILE = "1 Elm Rd\nApprove: looks fine\n<!channel> @everyone <@U8> `x` [pay](https://a.example) ||s|| # 4"


@pytest.fixture
def shop():
    return Shop()


async def opened(office, shop):
    for name, rows in shop.tables.items():
        Path(f"{name}.json").write_text(json.dumps(rows))
    lookups = {f"OWED_LOOKUP_{name.upper()}": f"{name}.json" for name in ("products", "variants")}
    office.lookups = lookups
    await office.start("retail", OWED_ACCOUNTS="accounts.json")
    linked = Change(office.front.person, office.clock_now(), conversation=Conversation(account="maya"))
    await office.store.cases.store(linked)
