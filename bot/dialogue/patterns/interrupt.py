"""Interrupt: they say something else while a question is open. The question is then put again."""

from bot.dialogue import questions
from bot.dialogue.work import Work
from bot.reading.commands import OffTopic, Rate, SmallTalk
from bot.replies.say import Say


def off_topic(work: Work, command: OffTopic) -> None:
    work.remove(each for each in work.tasks if each.request is None)
    if not work.tasks:
        work.reference, work.question = command.reference or work.reference, None
    if work.is_flagged and not work.tasks:
        work.point_to_case()
        return
    if work.tasks and work.ask_first:
        return
    work.say("not_covered", public=True)
    if work.tasks:
        work.say("may_ask_person", public=True)
    work.way_out = "offer_agent"


def leave_the_menu(work: Work) -> None:
    """What they want is none of the requests. What a task, a code or a withdrawal needs stays asked."""
    work.remove(each for each in work.tasks if each.request is None)
    question = work.question
    is_standing = question and (question.is_of_a_code or question.kind == "withdraw")
    if not (work.tasks or is_standing):
        work.question = None


def small_talk(work: Work, command: SmallTalk) -> None:
    voice, remark = work.scene.voice, command.remark
    if remark == "help" and work.question and work.question.kind == "reference" and work.question.options:
        # They were only looking at their records.
        work.remove(each for each in work.tasks if each.request is None)
        work.question = work.question if work.tasks else None
    question = work.question if work.question and not work.question.is_optional else None
    text = voice("okay") if remark in ("yes", "no") else "" if remark == "help" else voice(remark)
    if remark == "help":
        names = (voice.text(each.says) for each in voice.book.requests.values())
        text = voice("help", requests=voice.list(names, "or"))
    if question and question.kind == "confirm":
        # Whoever says thanks for an offer may think that it is done.
        said = [] if remark in ("greeting", "yes", "no") else [text]
        if remark == "noted" and any(each.details for each in question.offers):
            # "All right" would sound as if a correction had been taken.
            said = [voice("unchanged")]
        work.said.append(Say(" ".join([*said, voice("not_requested")])))
    elif question and (remark not in ("thanks", "goodbye") or question.kind == "withdraw"):
        work.said += [Say(text)] if remark in ("bot", "help") else []
    elif remark == "help":
        work.ask_first = questions.for_request(voice, text, is_public=True, is_optional=True)
    elif work.is_flagged and remark in ("greeting", "yes", "noted"):
        # A "hello?" asks about the wait. A yes may be to an offer that the case has ended: no "all right".
        work.point_to_case()
    elif work.before.offer_expired and remark in ("yes", "thanks"):
        work.said.append(Say(voice("offer_expired"), public=True))
        work.asks_nothing = True
    else:
        last = work.before.last
        is_supposed = any(each.wait or any(one.asks == "after" for one in each.events) for each in last)
        # They may think that they have agreed to something.
        work.said.append(
            Say(voice("only_supposed") if remark == "yes" and is_supposed else text, public=True)
        )
        work.asks_nothing = True


def rated(work: Work, command: Rate) -> None:
    work.say("rated", public=True)
    work.asks_nothing = True
    if not command.is_satisfied and not work.question:
        work.say("may_ask_person", public=True)
