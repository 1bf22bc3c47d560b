"""A transcript's account, accounts and lookups."""

from pathlib import Path

import pytest

from adapters.tools.replay.running import Replayer

STOCK = "customer: Which ones do you have, reads: {requests: catalogue}"
BALANCE = "customer: What do I have left, reads: {requests: account_details}"


async def run(*turns, head="account: maya"):
    lines = "".join(f"  - {{{each}}}\n" for each in turns)
    Path("t.yaml").write_text(f"book: retail\n{head}\nturns:\n{lines}")
    result = await Replayer().replay(Path("t.yaml"))
    return result.error or result.failures


async def test_the_customer_is_linked_from_the_start_and_after_new_and_nobody_else_is():
    asks = f"{BALANCE}, expect: {{says: Alder Row}}"
    assert await run(asks, "customer: /new", asks, f"as: ann, {BALANCE}, expect: {{never: Alder}}") == []


async def test_a_turn_changes_an_account_or_a_row_for_good_and_takes_a_source_down_for_itself():
    assert (
        await run(
            f"{BALANCE}, accounts: {{maya: {{address: 1 Elm St}}}}, expect: {{says: 1 Elm St}}",
            f"{BALANCE}, accounts: down, expect: {{never: 1 Elm St}}",
            "customer: /new",
            f"{BALANCE}, lookups: down, expect: {{says: 1 Elm St}}",
            "customer: hello, lookups: {variants: {lamp-brass-mains: gone, lamp-white-usb: {price: 12.34}}}",
            STOCK,
            "customer: Desk Lamp, expect: {says: '12.34', never: brass}",
            STOCK,
            "customer: Desk Lamp, lookups: {variants: down}, expect: {never: '12.34', state: flagged}",
        )
        == []
    )


async def test_accounts_and_rows_may_be_written_in_the_transcript():
    rows = "[{id: a, product: lamp, options: tartan, price: 5, available: yes}]"
    head = f"account: 7\naccounts: [{{id: 7, address: 1 Elm St}}]\nlookups: {{variants: {rows}}}"
    turns = (
        f"{BALANCE}, expect: {{says: 1 Elm St}}",
        STOCK,
        "customer: Desk Lamp, expect: {says: tartan, never: brass}",
    )
    assert await run(*turns, head=head) == []


@pytest.mark.parametrize(
    ("head", "turn", "message"),
    [
        ("account: nobody", "", 'no account "nobody"'),
        ("data: nowhere", "", "nowhere: No such file"),
        ("", "lookups: {stock: down},", 'lookup "stock"'),
        ("", "lookups: {variants: {lamp-white-usb: {cost: 1}}},", 'field "cost"'),
        ("", "lookups: {variants: {sofa: gone}},", '"sofa"'),
        ("", "accounts: broken,", "this takes down"),
    ],
)
async def test_a_slip_is_named(head, turn, message):
    assert message in str(await run(f"{turn} customer: hello, expect: {{state: idle}}", head=head))
