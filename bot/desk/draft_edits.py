"""An agent rewords a draft of the bot's. The bot keeps the conversation, and its question stays as it was."""

from dataclasses import replace

from bot.case import Case, Held
from bot.change import Change
from bot.desk.actions import ActionContext
from bot.desk.agent_replies import reviewed
from bot.desk.commands import doubt_about
from bot.desk.events import DraftEdited
from bot.desk.links import links_in
from bot.desk.refusal import Refusal


def edit(context: ActionContext) -> Change:
    agent, (draft, text) = context.action.agent, draft_in(context.case, context.action.text)
    *pointer, post = draft.posts
    if not text:
        raise Refusal("Give the new words, as in: !edit Sorry to hear that. Your trip can be refunded.")
    if post.buttons and not draft.asks:
        raise Refusal(
            "That draft can only be sent or discarded, since its question cannot be told from the rest."
        )
    violations, objections = reviewed(context, text)
    reasons = [*filter(None, [doubt_about(text)]), *objections]
    whole = "\n\n".join(filter(None, [text.removesuffix(draft.asks).strip(), draft.asks]))
    post = replace(
        post, text=context.oversight.marked(whole, context.voice), private=True, links=links_in(text)
    )
    edited = replace(
        draft,
        id=context.token,
        posts=(*pointer, post),
        reasons=tuple(reasons),
        is_promise=bool(violations),
        edited_by=agent,
    )
    conversation, _ = context.step(DraftEdited(agent, context.at, draft.id, edited))
    kept = " The bot's question, and its buttons, still follow those words." * bool(draft.asks)
    return context.change(
        f"{agent.name} edited the draft. It has not been sent.{kept}",
        conversation,
        words=text,
        held=edited.id,
        edited=draft.id,
        reasons=reasons,
        violations=violations,
    )


def draft_in(case: Case, text: str) -> tuple[Held, str]:
    """The one whose id the text starts with, or else the latest, and the rest of the text."""
    if not (drafts := [each for each in case.held if each.author is None]):
        raise Refusal(f"Case {case.number} has no draft of the bot's.")
    named = next((each for each in drafts if text.startswith(each.id)), None)
    return (named, text.removeprefix(named.id).strip()) if named else (drafts[-1], text)
