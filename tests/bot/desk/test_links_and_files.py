import pytest

from bot.case import Agent
from bot.desk.actions import Action, Subject
from bot.desk.links import links_in
from bot.messages import Attachment
from policy import InputError
from tests.customer import Customer


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("See https://a.example/x_y?a=1&b=2.", ["https://a.example/x_y?a=1&b=2"]),
        ("(see https://a.example/x_(y)), then", ["https://a.example/x_(y)"]),
        ("(see https://a.example/x.)", ["https://a.example/x"]),
        ("the page (https://a.example/Inc.).", ["https://a.example/Inc."]),
        ('"https://a.example/a", ||HTTP://b.example||?', ["https://a.example/a", "HTTP://b.example"]),
        ("[https://a.example](https://b.example)", ["https://a.example", "https://b.example"]),
        ("https://a.example/żółw?a[]=1…", ["https://a.example/żółw?a[]=1"]),
        ("https://bank.example@other.example/", []),
        ("https://a.example/\u202egnp.exe", []),
        ("https://... javascript:alert(1) a.example", []),
        ("They wrote:\n> https://a.example", []),
    ],
)
def test_a_link_ends_where_a_reader_would_end_it(text, links):
    assert [*links_in(text)] == links


async def test_only_what_the_agent_typed_is_a_link(memory):
    me = Customer(memory)
    await me.say("a person, please")
    await me.agent("https://a.example/refund-form is the page.", name="https://name.example")
    assert [each.links for each in await me.store.deliver(me.person)] == [("https://a.example/refund-form",)]
    with pytest.raises(InputError, match="would not arrive whole"):
        await me.agent("See https://a.example/" + "x" * 1900, name="https://name.example")


async def test_a_terminal_names_a_file_and_the_agent_is_told_that_it_did_not_arrive(memory):
    me, file = Customer(memory), Attachment("label.pdf", "https://files.example/F1", 9)
    await me.say("a person, please")
    await me.desk.act(
        Action("1", Agent("slack:T1:U7", "Ana"), "reply", Subject("case", "1"), "Here.", files=(file,))
    )
    assert await me.deliver() == [
        "Ana (agent): Here.",
        "(The agent sent a file, which a terminal cannot show: label.pdf)",
    ]
    assert "saw only its name" in (await me.case()).undelivered
