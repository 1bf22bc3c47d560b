"""Who has a case: taking it, passing it on, handing it back, closing it and opening it again."""

import re
from dataclasses import replace

from bot.case import PRIORITIES, Agent, Case
from bot.change import Change, case_move
from bot.conversation import Survey
from bot.desk.actions import Action, ActionContext
from bot.desk.events import (
    Assigned,
    Cancel,
    Closed,
    Event,
    HandedBack,
    LeftUnfinished,
    Prioritised,
    Reopened,
    Requeued,
    TakenOver,
    Tell,
    TimedOut,
)
from bot.desk.handover import awaits_a_yes, handed
from bot.desk.machine import step
from bot.desk.refusal import Refusal
from bot.desk.waiting import reminder
from bot.dialogue import satisfaction
from bot.messages import platform_of


def take(context: ActionContext) -> Change:
    agent = context.action.agent
    return _give(context, TakenOver(agent, context.at), f"{agent.name} took over. The bot is silent.")


def assign(context: ActionContext) -> Change:
    """What else the agent wrote is a note for their colleague."""
    by, (to, note) = context.action.agent, _colleague(context.action)
    did = (
        f"transferred the case from {context.case.agent.name}" if context.case.agent else "assigned the case"
    )
    summary = f"{by.name} {did} to {to.name}. The bot is silent."
    return _give(context, Assigned(by, context.at, to), summary, note)


def _colleague(action: Action) -> tuple[Agent, str]:
    if action.to:
        return action.to, re.sub(
            rf"(^to )?@({re.escape(action.to.name)}|\S+)[,:]?", "", action.text, count=1
        ).strip()
    first, _, rest = action.text.partition(" ")
    if first.lower() == "me":
        return action.agent, rest
    if (name := first.removeprefix("@")) and platform_of(action.agent.id) == "terminal":
        return Agent(f"terminal:{name}", name), rest
    raise Refusal("Name one of this desk's agents, by a mention that you pick from the list: !assign @Ben")


def _give(context: ActionContext, event: Event, summary: str, words: str = "") -> Change:
    conversation, effects = context.step(event)
    if context.case.unanswered and awaits_a_yes(context.conversation) and conversation.case:
        conversation = handed(conversation, *step(conversation.case, LeftUnfinished()))
    drafts = [post for each in effects if isinstance(each, Cancel) for post in each.posts]
    cancelled = [post.text for post in (*context.unsent, *drafts)]
    return context.change(summary, conversation, cancelled=cancelled, words=words)


def reopen(context: ActionContext, closed: Case) -> Change:
    agent, conversation = context.action.agent, context.conversation
    if conversation.case and conversation.case.number != closed.number:
        raise Refusal(f"This customer has an open case, {conversation.case.number}. Use that one.")
    if not (conversation.place or conversation.heard_at):
        raise Refusal(
            f"The conversation of case {closed.number} has expired, so its customer cannot be reached."
        )
    case, effects = step(closed, Reopened(agent, context.at))
    return context.change(
        f"{agent.name} reopened the case, and has it. The bot is silent.",
        handed(conversation, case, effects),
        [] if context.oversight.shadow else context.notices(case, effects),
        cancelled=[post.text for post in context.unsent],
        move=case_move(closed, case),
        put_off=False,
    )


def prioritise(context: ActionContext) -> Change:
    wanted = context.action.text.lower().strip(" .")
    if wanted not in PRIORITIES:
        raise Refusal(f"Give one of these priorities: {', '.join(PRIORITIES)}.")
    if wanted == context.case.priority:
        raise Refusal(f"The priority of case {context.case.number} is {wanted} already.")
    conversation, _ = context.step(Prioritised(wanted))
    return context.change(
        f"{context.action.agent.name} set the priority to {wanted}.", conversation, priority=wanted
    )


def hand_back(context: ActionContext) -> Change:
    change = _leave(
        context, HandedBack(context.action.agent, context.at), "handed the conversation back to the bot"
    )
    if context.case.is_unfinished and change.conversation:
        conversation, waits = reminder(context.action.id, context.person, change.conversation, context.at)
        change = replace(change, conversation=conversation, waits=waits)
    return replace(change, waiting="answer")


def requeue(context: ActionContext) -> Change:
    return _leave(context, Requeued(context.at), _returned(context))


def close(context: ActionContext) -> Change:
    return _leave(context, Closed(context.action.agent, context.at), "closed the case")


def time_out(context: ActionContext) -> Change:
    did = _returned(context) if context.case.agent else "closed the case"
    return _leave(context, TimedOut(context.at, context.oversight.abandoned_after), did)


def _returned(context: ActionContext) -> str:
    agent = context.case.agent
    return f"returned the case from {agent and agent.name} to the queue"


def _leave(context: ActionContext, event: Event, did: str) -> Change:
    conversation, effects = context.step(event)
    posts = [] if context.oversight.shadow else context.notices(context.case, effects)
    if Tell("case_closed") in effects:
        survey = Survey(context.token, context.at, context.case.number)
        conversation, asked = satisfaction.asked(
            conversation, context.person, survey, context.voice, context.oversight
        )
        posts += asked
    return context.change(f"{context.action.agent.name} {did}.", conversation, posts)
