import json

import pytest

from adapters.records.source import Source
from adapters.settings import Settings
from adapters.tools.replay.expecting import replayed
from adapters.tools.replay.recording import Recorder
from adapters.tools.replay.transcript import load_transcript
from bot.reading.quotations import own_words
from policy import load_book
from tests.shopping import OTHER_PENDING, PENDING, RETAIL, Shopper, retail_with
from tests.talking import answer, start

ADDRESS = "Ms Okafor, 12 Return Lane, Apt #4, Boston, MA 02101, tel. +1 617 555 0142"


@pytest.mark.parametrize(
    "text",
    [
        ADDRESS,
        "12 Cancel Street",
        "Flat 2\n14 Mill Road\nLeeds",
        "ul. Żółta 5/7, 00-950 Warszawa",
        "東京都千代田区1-1",
        "<b>1 {record} Way</b> @everyone",
        "The Old Rectory, Agent's Green",
    ],
)
async def test_typed_text_is_committed_in_the_customers_own_characters(maya, text):
    await maya.ask_for("change_address", PENDING)
    assert f"“{text}”" in await maya.write(text)
    await maya.write("yes")
    assert maya.made[0]["answers"] == {"new_address": text}


@pytest.mark.parametrize("lead", ["It's ", "my new address is ", "Please send it to ", "ok, change it to: "])
async def test_the_words_that_lead_up_to_a_text_are_no_part_of_it(maya, lead):
    await maya.ask_for("change_address", PENDING)
    await maya.write(f"{lead}9 Birch Way, Dover.")
    assert maya.offered == [("change_address", {"new_address": "9 Birch Way, Dover"})]


@pytest.mark.parametrize(
    "text",
    ["never mind", "one sec", "how long does a refund take?", "I don't know it", "cancel the order", "agent"],
)
async def test_talk_is_not_taken_for_the_text(maya, text):
    await maya.ask_for("change_address", PENDING)
    await maya.write(text)
    assert not any("new_address" in each.say for each in maya.turn.conversation.agenda.tasks)


async def test_text_past_max_is_refused_and_not_kept(maya):
    await maya.ask_for("change_address", PENDING)
    assert "up to 200 characters" in await maya.write("1 " + "x" * 199)
    assert (maya.question, maya.turn.conversation.agenda.tasks[0].say) == ("new_address", {})
    await maya.write("1 " + "x" * 198)
    assert maya.question == "confirm"


async def test_text_that_does_not_fit_the_pattern_is_asked_for_again(memory):
    maya = await Shopper(memory, retail_with("max: 200", 'pattern: ".*[0-9]{5}"')).link()
    await maya.ask_for("change_address", PENDING)
    assert "form that we need" in await maya.write("9 Birch Way")
    await maya.write("9 Birch Way, 19901")
    assert maya.question == "confirm"


async def test_suggestions_leave_out_the_present_address_and_include_the_last_typed(maya):
    await maya.ask_for("change_address", PENDING)
    assert maya.options == ["2 Quarry Lane, Suite 300, Montpelier, VT 05602"]
    await maya.write("9 Birch Way")
    await maya.write("yes")
    await maya.ask_for("change_address", OTHER_PENDING, "9 Birch Way")
    assert maya.offered == [("change_address", {"new_address": "9 Birch Way"})]


async def test_a_text_in_the_request_starts_no_request_of_its_own(maya):
    await maya.write("Change my default address to 12 Return Lane, Boston")
    assert maya.offered == [("change_account_address", {"new_address": "12 Return Lane, Boston"})]
    assert len(maya.turn.conversation.agenda.tasks) == 1


async def test_what_was_masked_for_the_model_is_put_back_into_its_quotation(read):
    await read.ask_for("change_address", PENDING)
    text = f"Thanks. Use {ADDRESS} from now on."
    await read.write(text, {"do": "hold"})
    sent = json.loads(read.model.asked[-1])["message"]
    assert "555" not in sent
    assert "02101" not in sent
    await read.write(
        text, answer("new_address", sent.removeprefix("Thanks. Use ").removesuffix(" from now on."))
    )
    assert read.offered == [("change_address", {"new_address": ADDRESS})]


async def test_a_text_that_the_model_wrote_itself_is_dropped(read):
    await read.write(
        f"Send {PENDING} to my office", start("change_address", "r1"), answer("new_address", "1 Main St")
    )
    assert read.question == "new_address"
    assert read.turn.heard.reading.dropped == ("answer: a quotation that the message does not have",)


async def test_a_model_can_point_at_an_address_and_never_sees_the_proof_in_it(read):
    commands = start("change_address", "r1"), answer("new_address", "r2.address")
    await read.write(f"Send {PENDING} where #W1000003 went", *commands)
    assert read.offered == [
        ("change_address", {"new_address": "2 Quarry Lane, Suite 300, Montpelier, VT 05602"})
    ]
    assert "Alder Row" in read.model.asked[-1]
    assert "05401" not in read.model.asked[-1]


@pytest.mark.parametrize(
    ("quotation", "expected"),
    [
        ("5 elm rd, [proof]", "5 Elm Rd, 02101-4410"),
        ("[phone]", "617 555 0142"),
        ("Elm Road", None),
        ("", None),
    ],
)
def test_a_quotation_is_found_again_or_not_at_all(quotation, expected):
    sent, text = (
        "Send order r1 to 5 Elm Rd, [proof] ([phone])",
        "Send #W1 to 5 Elm Rd, 02101-4410 (617 555 0142)",
    )
    assert own_words(quotation, sent, text) == expected


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        ("5 Elm Rd, 02101", "5 Elm Rd, 02101"),
        ("5 elm rd,02101", "5 Elm Rd, 02101"),
        ("5 Elm Rd, 02102", None),
    ],
)
def test_a_masked_quotation_that_comes_twice_is_found_if_both_are_the_same(second, expected):
    sent = "Send it to 5 Elm Rd, [proof] and set my account to 5 Elm Rd, [proof]."
    text = f"Send it to 5 Elm Rd, 02101 and set my account to {second}."
    assert own_words("5 Elm Rd, [proof]", sent, text) == expected


@pytest.mark.parametrize("text", ["the same as on #W1000003", "use the one from order #W1000003"])
async def test_another_orders_address_can_be_borrowed_and_the_task_stays_on_its_own(maya, text):
    await maya.ask_for("change_address", PENDING)
    assert f"for order {PENDING}" in await maya.write(text)
    assert maya.offered[0][1]["new_address"].startswith("2 Quarry Lane")


async def test_a_whole_new_text_replaces_the_one_that_was_read_back(maya):
    await maya.ask_for("change_address", PENDING)
    await maya.write("12 Oak St, Reno NV 89501")
    await maya.write("14 Oak St, Reno NV 89501")
    assert maya.offered == [("change_address", {"new_address": "14 Oak St, Reno NV 89501"})]


@pytest.mark.parametrize("text", ["sorry, it's number 14 not 12", "add apartment 4", "it's 14 not 12"])
async def test_a_text_that_is_to_be_edited_is_asked_for_again(maya, text):
    await maya.ask_for("change_address", PENDING)
    await maya.write("12 Oak St, Reno NV 89501")
    await maya.write(text)
    assert maya.question == "new_address"


@pytest.mark.parametrize("text", ["2", f"12 Oak St, Reno and cancel {OTHER_PENDING}"])
async def test_a_number_that_the_menu_lacks_or_a_line_with_a_request_is_no_text(maya, text):
    await maya.ask_for("change_address", PENDING)
    await maya.write(text)
    assert not any("new_address" in each.say for each in maya.turn.conversation.agenda.tasks)


async def test_my_other_order_is_the_one_whose_address_differs(maya):
    await maya.ask_for("change_address", PENDING)
    await maya.write("same as my other order")
    assert maya.offered[0][1]["new_address"].startswith("2 Quarry Lane")


async def test_a_chat_that_a_model_read_is_saved_with_its_rows_and_texts_and_replays(read, tmp_path):
    path = tmp_path / "chat.yaml"
    recorder = Recorder(path, RETAIL, read.now, "me", "maya", Source(Settings(), print), {})
    turns = {
        f"Send {PENDING} to 9 Birch Way": (
            start("change_address", "r1"),
            answer("new_address", "9 Birch Way"),
        ),
        "Also swap the first thing in it": (
            start("change_items", "r1"),
            answer("picked", "r1.items.1", "change_items"),
        ),
        "The one in brass will do": (answer("replacement", "brass"),),
        "On the usual": (answer("pay_with", "o1"),),
        "yes": (),
    }
    for text, commands in turns.items():
        await read.write(text, *commands)
        recorder.add(text, read.turn)
    assert [each["act"] for each in read.made] == ["change_address", "change_items"]
    assert not (await replayed(load_transcript(path, None, load_book))).failures
