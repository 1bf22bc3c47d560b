"""A reply as the posts that carry it, with one page of its question's options as buttons."""

from collections.abc import Sequence

from bot.conversation import Question
from bot.messages import Button, Message, Post
from bot.oversight import Oversight
from bot.reading.picks import button_for
from bot.replies.say import Say
from guard.wording.voice import Voice

MAX_BUTTONS = 25
"""The most that every platform shows on one message."""
MAX_LABEL = 40
"""The most characters that a button shows on a phone."""
_PICKED_TOGETHER = ("item", "row", "record", "offer")


def pages_of(question: Question) -> list[list[int]]:
    """The places of the options on each. A way out, such as "Talk to a person", is on all of them."""
    places = [place for place, each in enumerate(question.options) if each.means != "more"]
    if len(places) <= MAX_BUTTONS:
        return [places]
    fixed = [each for each in places if question.options[each].means in ("person", "nothing", "all")]
    paged = [each for each in places if each not in fixed]
    size = MAX_BUTTONS - len(fixed) - 2
    return [[*paged[start : start + size], *fixed] for start in range(0, len(paged), size)]


def listing(question: Question) -> list[str]:
    """The open page's options as lines, where a platform would cut their labels short."""
    pages = pages_of(question)
    page = {place: question.options[place] for place in pages[question.page % len(pages)]}
    is_long = any(len(each.label) > MAX_LABEL for each in page.values())
    is_listed = is_long and (
        question.takes_text or any(each.means in ("row", "record", "article") for each in page.values())
    )
    return [f"{place + 1}. {each.label}" for place, each in page.items()] if is_listed else []


def buttons_of(question: Question, voice: Voice) -> tuple[Button, ...]:
    pages, buttons = pages_of(question), []
    for place in pages[page := question.page % len(pages)]:
        option = question.options[place]
        is_several = question.several and option.means in _PICKED_TOGETHER
        buttons.append(Button(option.label, button_for(question, place), is_several))
    buttons += [Button(voice("menu_back"), button_for(question, "back"))] if page else []
    buttons += [Button(voice("menu_more"), button_for(question, "next"))] if pages[1:] else []
    return tuple(buttons)


def text_of(said: Sequence[Say]) -> str:
    return "\n\n".join(dict.fromkeys(each.text for each in said))


def posts_for(
    said: Sequence[Say],
    asked: Question | None,
    message: Message,
    token: str,
    voice: Voice,
    oversight: Oversight,
) -> tuple[Post, ...]:
    """What is personal goes in private, with a pointer to it where the customer wrote."""
    if not said:
        return ()
    buttons = buttons_of(asked, voice) if asked else ()
    private, text = not all(each.public for each in said), oversight.marked(text_of(said), voice)
    done, links = voice("menu_done"), tuple(link for each in said for link in each.links)
    reply = Post(f"{token}r", message.person, message.place, text, buttons, private, "answer", done, links)
    if private and not message.private:
        return Post(
            f"{token}p", message.person, message.place, oversight.marked(voice("pointer"), voice)
        ), reply
    return (reply,)
