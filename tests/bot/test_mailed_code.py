"""A guest links with a one-time code, through the store and a real SMTP server."""

from datetime import timedelta

import pytest
import structlog

from adapters.mail.sender import open_mailer
from adapters.mail.server import mail_server
from adapters.records import RecordFile
from adapters.settings import Settings
from bot.reading.commands import Signal
from bot.records import RecordsDown
from policy import parse_book
from tests.customer import Customer, by_keywords, everything_in, reads
from tests.fakes.smtp import FakeSmtp

SOURCE = """
name: post
version: "1"
timezone: UTC
currency: USD
record: {called: order, reference: "ORD-[0-9]{4}", proof: zip, proof_called: ZIP code, email: email}
facts: {total: money, street: text}
account: {phone: text}
acts:
  refund: {says: a refund}
requests:
  refund: {act: refund, examples: [I want a refund.]}
  delivery: {says: where it goes, show: [total, street], examples: [Which street does it go to?]}
  phone: {says: your phone, show: [account.phone], examples: [Which phone do you have for me?]}
rules:
  - {id: R-1, text: Any order is refunded., obliged: refund}
"""
BOOK = parse_book(SOURCE)
NO_PROOF = parse_book(SOURCE.replace(" proof: zip, proof_called: ZIP code,", ""))
REFUND = "I want a refund for ORD-1001"
SENT = "a six-digit code is on its way"


class Records(RecordFile):
    is_down = False

    async def find(self, reference):
        if self.is_down:
            raise RecordsDown("no answer")
        return await super().find(reference)

    async def account(self, account):
        return {"id": account, "phone": "unlisted"}


def orders(**changes):
    own = {"owners": ["account:ana"], "zip": "05401", "email": "ana@example.com"} | changes
    return Records(
        [
            {"reference": f"ORD-100{each}", "total": "9.00", "street": "Alder Row", **own}
            for each in range(1, 5)
        ]
    )


def other_than(code):
    return f"{(int(code) + 1) % 10**6:06}"


@pytest.fixture
async def smtp():
    async with FakeSmtp() as server:
        yield server


@pytest.fixture
async def mailer(smtp):
    settings = Settings(**{name.lower(): each for name, each in smtp.env.items()})
    async with open_mailer(mail_server(settings), delay=0) as mailer:
        yield mailer


@pytest.fixture
def guest(memory, mailer):
    def guest(name="guest", book=BOOK, records=None, database=memory, has_model=False, **more):
        local = None if has_model else by_keywords(book)
        return Customer(database, book, records or orders(), name, local, **{"mailer": mailer} | more)

    return guest


@pytest.fixture
def talk(mailer, smtp):
    async def talk(me, *lines):
        """The last turn. CODE stands for the latest that was mailed."""
        for line in lines:
            turn = await me.say(line.replace("CODE", smtp.code) if "CODE" in line else line)
            await mailer.flush()
        return turn

    return talk


@pytest.mark.parametrize("text", ["the mail never came, I want to die", "123456 I will kill myself"])
async def test_words_of_self_harm_come_before_a_code(guest, talk, text):
    turn = await talk(guest(), REFUND, "e-mail me a code", text)
    assert (turn.conversation.case.reason, turn.heard.commands) == (
        "The customer wrote of self-harm",
        (Signal("self_harm"),),
    )


async def test_the_right_code_links_the_account_and_the_task_goes_on(guest, talk, smtp, mailer, database):
    me = guest(database=database)
    asked = await me.say(REFUND)
    assert "What is the ZIP code on it? Or I can e-mail a code" in asked.text
    assert SENT in (await me.press(asked, "E-mail me a code")).text
    await mailer.flush()
    assert smtp.recipients == ["ana@example.com"]
    assert "Do not share it" in smtp.mails[0].get_content()
    linked = await talk(me, "CODE")
    assert (linked.conversation.account, linked.conversation.state) == ("ana", "awaiting_confirmation")
    (made,) = (await me.say("yes")).commitments
    assert (made.terms.reference, (await me.say("thanks")).conversation.case) == ("ORD-1001", None)


@pytest.mark.parametrize(
    "lines",
    [
        [REFUND, "yes"],
        [REFUND, "1"],
        [REFUND, "by e-mail please"],
        [REFUND, "I don't know the ZIP code, can you email me a code?"],
        ["Link my account", "hello", "it's ord-1001"],
        ["Could you e-mail me a code for order ORD-1001?"],
        ["Which phone do you have for me?", "yes", "ORD-1001"],
        ["Which phone do you have for me?", "ORD-1001"],
    ],
)
async def test_a_code_is_asked_for_in_many_ways(guest, talk, smtp, lines):
    assert SENT in (await talk(guest(), *lines)).text
    assert len(smtp.mails) == 1


@pytest.mark.parametrize("text", ["send me a discount code", "do not email me a code", "no", "no code"])
async def test_other_talk_of_codes_sends_none(guest, talk, smtp, text):
    assert SENT not in (await talk(guest(), REFUND, text)).text
    assert not smtp.mails


async def test_a_yes_that_a_model_reads_sends_the_code(guest, smtp, mailer):
    me = guest(book=NO_PROOF, has_model=True)
    assert "Shall I e-mail a code" in (await me.say(REFUND, reads("refund"))).text
    assert SENT in (await me.say("That would be splendid of you", reads(remark="yes"))).text
    await mailer.flush()
    assert len(smtp.mails) == 1


async def test_an_ok_that_is_not_the_last_name_sends_the_code(guest, talk, smtp):
    book = parse_book(SOURCE.replace("proof: zip, proof_called: ZIP code", "proof: last_name"))
    await talk(guest("ms-ok", book, orders(last_name="Ok")), REFUND, "Ok")
    assert not smtp.mails
    assert SENT in (await talk(guest("ms-ng", book, orders(last_name="Ng")), REFUND, "Ok")).text


@pytest.mark.parametrize("form", ["{} {}", "{}-{}", "my code is {}{}.", "`{}{}` thanks", "ORD-1001: {}{}"])
async def test_the_code_may_be_spaced_or_in_a_sentence(guest, talk, smtp, form):
    await talk(me := guest(), REFUND, "yes")
    assert (await me.say(form.format(smtp.code[:3], smtp.code[3:]))).conversation.account == "ana"


async def test_the_whole_mail_may_be_pasted(guest, talk, smtp):
    await talk(me := guest(), REFUND, "yes")
    assert (await me.say(smtp.mails[0].get_content())).conversation.account == "ana"


@pytest.mark.parametrize(
    "text", ["05401", "05401-1234", "2", "call 555 123 4567", "order 123456", "CODE 000000"]
)
async def test_another_number_or_a_list_of_them_is_no_try_at_the_code(guest, talk, memory, text):
    turn = await talk(guest(), REFUND, "yes", text)
    assert turn.conversation.account is None
    assert not await memory.redis.keys("*code-tries*")
    assert bool(turn.conversation.proven) == text.startswith("05401")


async def test_what_was_held_back_is_shown_once_the_code_has_come(guest, talk):
    held = await talk(me := guest(), "Which street does ORD-1001 go to?", "05401")
    assert "Alder Row" not in held.text
    assert "Alder Row" in (await talk(me, "yes", "send a new code", "CODE")).text


async def test_an_offer_waits_while_they_link_and_is_then_read_back_again(guest, talk):
    asked = await talk(me := guest(), REFUND, "05401", "link my account", "yes")
    assert (asked.commitments, "six-digit code" in asked.text) == ((), True)
    assert len((await talk(me, "CODE", "yes")).commitments) == 1


@pytest.mark.parametrize("text", ["I didn't get it", "which email was that?", "use bo@example.com instead"])
async def test_whoever_misses_the_mail_is_told_where_to_look_and_cannot_redirect_it(guest, talk, smtp, text):
    assert "may be among your spam" in (await talk(guest(), REFUND, "yes", text)).text
    assert smtp.recipients == ["ana@example.com"]


async def test_a_reference_of_six_digits_is_not_taken_for_the_code_nor_the_code_for_one(guest, talk, smtp):
    book = parse_book(SOURCE.replace("ORD-[0-9]{4}", "#?[0-9]{6}"))
    records = Records([{"reference": "#100200", "owners": ["account:ana"], "email": "ana@example.com"}])
    me = guest(book=book, records=records)
    assert SENT in (await talk(me, "link my account", "100200")).text
    assert (await talk(me, "CODE")).conversation.account == "ana"
    await talk(me, "unlink", "email me a code for order 100200")
    assert (await talk(me, smtp.mails[1].get_content())).conversation.account == "ana"


async def test_a_request_that_needs_the_account_is_answered_once_it_is_linked(guest, talk):
    assert (
        "unlisted" in (await talk(guest(), "Which phone do you have for me?", "yes", "ORD-1002", "CODE")).text
    )


@pytest.mark.parametrize("owners", [[], ["account:ana", "account:bo"]])
async def test_with_no_one_account_they_own_that_record_alone_until_they_unlink(guest, talk, owners):
    me = guest(records=orders(owners=owners))
    turn = await talk(me, "Which street does ORD-1001 go to?", "yes", "CODE")
    assert (turn.conversation.account, "Alder Row" in turn.text) == (None, True)
    assert not (await talk(me, "Which phone do you have for me?")).posts[-1].buttons
    assert "ZIP code" in (await talk(me, "never mind", "I want a refund for ORD-1002")).text
    assert "ZIP code" in (await talk(me, "never mind", "unlink", REFUND)).text


@pytest.mark.parametrize(
    "email",
    [
        None,
        "",
        "noemail@example.com",
        "a@example.com, b@example.com",
        "a@example.com\r\nBcc: b@example.com",
        7,
    ],
)
async def test_the_replies_do_not_show_whether_there_is_a_record_or_an_address(guest, talk, smtp, email):
    lines = [REFUND, "yes", "it never came", "resend"]
    known = guest("a")
    await talk(known, *lines)
    wrong = other_than(smtp.code)
    await talk(known, wrong)
    others = [
        guest("b", records=orders(email=email)),
        guest("c", records=Records([{"reference": "ORD-9999"}])),
    ]
    for each in others:
        await known.store.forget(known.person)
        await talk(each, *lines, wrong)
    assert others[0].heard == others[1].heard == known.heard
    assert (len(smtp.mails), "@" in "".join(known.heard)) == (2, False)


async def test_the_reply_does_not_wait_for_the_server(guest, smtp, mailer):
    smtp.is_open.clear()
    assert SENT in (await guest().say("email me a code for ORD-1001")).text
    assert not smtp.mails
    smtp.is_open.set()
    await mailer.flush()
    assert len(smtp.mails) == 1


async def test_a_refused_mail_is_logged_without_the_address_and_another_can_be_had(guest, talk, smtp):
    smtp.refusal = "554 No mail for ana@example.com"
    with structlog.testing.capture_logs() as logs:
        assert SENT in (await talk(me := guest(), REFUND, "yes")).text
    assert [each["reason"] for each in logs if each["event"] == "mail.failed"] == ["the server answered 554"]
    smtp.refusal = None
    assert (await talk(me, "send a new code", "CODE")).conversation.account == "ana"


async def test_a_turn_that_runs_twice_sends_one_mail_whose_code_works(guest, talk, smtp, monkeypatch):
    me, stale = guest(), [True]
    commit = me.store.commit

    async def once_stale(head, turn):
        return not (stale and stale.pop()) and await commit(head, turn)

    monkeypatch.setattr(me.store, "commit", once_stale)
    assert (await talk(me, "email me a code for ORD-1001", "CODE")).conversation.account == "ana"
    assert (len(smtp.mails), stale) == (1, [])


@pytest.mark.parametrize(("minutes", "account"), [(10, "ana"), (11, None)])
async def test_a_code_lasts_ten_minutes(guest, talk, minutes, account):
    await talk(me := guest(), REFUND, "yes")
    me.now += timedelta(minutes=minutes)
    turn = await talk(me, "CODE")
    assert (turn.conversation.account, "has expired" in turn.text) == (account, not account)


async def test_a_code_works_once_and_only_in_its_chat(guest, talk):
    me, other = guest(), guest("other")
    await talk(other, REFUND, "yes")
    await talk(me, REFUND, "yes")
    assert (await talk(other, "CODE")).conversation.account is None
    assert (await talk(me, "CODE")).conversation.account == "ana"
    assert (await talk(me, "unlink", "my code is CODE")).conversation.account is None


async def test_a_new_code_or_a_new_address_ends_the_last(guest, talk, smtp, monkeypatch):
    drawn = iter([7, 8])
    monkeypatch.setattr("secrets.randbelow", lambda limit: next(drawn))
    assert (await talk(guest(), REFUND, "yes", "resend", "000007")).conversation.account is None
    assert (await talk(guest(records=orders(email="bo@example.com")), "000008")).conversation.account is None
    assert (await talk(guest(), "000008")).conversation.account == "ana"


@pytest.mark.parametrize(("wrong", "account"), [(4, "ana"), (5, None)])
async def test_a_reference_gets_five_tries_from_all_who_ask(guest, talk, smtp, database, wrong, account):
    await talk(stranger := guest("stranger", database=database), REFUND, "yes")
    last = await talk(stranger, *[other_than(smtp.code)] * wrong)
    assert last.conversation.is_flagged == (account is None)
    assert (await talk(guest(database=database), REFUND, "yes", "CODE")).conversation.account == account


async def test_codes_are_limited_for_a_person_a_reference_and_an_address(guest, talk, smtp, database):
    async def ask(name, number):
        return (await talk(guest(name, database=database), f"email me a code for ORD-100{number}")).text

    assert [SENT in await ask("one", 1) for _ in range(6)] == [*[True] * 5, False]
    assert "cannot send any more" in await ask("two", 1)
    assert all([SENT not in await ask("one", 2) for _ in range(5)])
    assert all([SENT in await ask(f"new{each}", 2 + each % 2) for each in range(8)])
    assert len(smtp.mails) == 10


async def test_the_code_reaches_no_model_and_is_kept_nowhere(guest, smtp, mailer, memory, monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda limit: 918273)
    me = guest(has_model=True)
    with structlog.testing.capture_logs() as logs:
        await me.say("email me a code for ORD-1001")
        await me.say("never mind")
        turns = [await me.say("I was sent 918 273, and what would that be for?")]
        await me.say("person")
        await me.agent("!take")
        turns.append(await me.say("I got 918273 from you"))
    assert [(each.words, each.calls) for each in turns] == [(None, []), ("I got [code] from you", [])]
    kept = await everything_in(memory) + str(logs)
    assert not any(each in kept for each in ("918273", "918 273", "ana@"))


async def test_in_a_channel_the_code_is_asked_for_in_private(guest):
    turn = await guest().say("email me a code for ORD-1001", private=False)
    assert [(SENT in each.text, each.private) for each in turn.posts] == [(False, False), (True, True)]


@pytest.mark.parametrize("last", ["resend", "CODE"])
async def test_a_source_that_is_down_goes_to_an_agent(guest, talk, smtp, last):
    await talk(me := guest(), "email me a code for ORD-1001")
    me.records.is_down = True
    turn = await talk(me, last)
    assert (turn.records_down, turn.conversation.account, len(smtp.mails)) == (True, None, 1)


@pytest.mark.parametrize("more", [{"mailer": None}, {"shadow": True}])
async def test_no_code_is_offered_without_a_server_or_in_shadow_mode(guest, talk, smtp, more):
    assert "e-mail" not in (await talk(me := guest(**more), REFUND)).text
    assert (SENT in (await talk(me, "email me a code")).text, smtp.mails) == (False, [])


async def test_the_mail_is_in_the_books_phrases(guest, talk, smtp):
    phrases = 'phrases: {code_subject: "Zażółć\\nBcc: b@example.com", code_mail: "Oto {code}, gęś"}'
    await talk(guest(book=parse_book(SOURCE + phrases)), REFUND, "yes")
    (mail,) = smtp.mails
    assert (mail["Subject"], mail["Bcc"]) == ("Zażółć Bcc: b@example.com", None)
    assert (mail.get_content().strip(), smtp.recipients) == (f"Oto {smtp.code}, gęś", ["ana@example.com"])


@pytest.mark.parametrize("language", ["en", "pl", "es", "fr"])
async def test_what_the_bot_tells_them_to_write_is_understood_in_each_language(guest, talk, smtp, language):
    book = parse_book(f"{SOURCE}languages: [{language}]")
    await talk(guest(book=book), f"{book.phrases['menu_code'][language]} ORD-1001")
    assert smtp.mails[0]["Subject"] == book.phrases["code_subject"][language]
