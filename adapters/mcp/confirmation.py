"""Puts the book's confirmation to the customer, in whichever way the client's protocol version has.

Before 2026-07-28 the server asks in the middle of the call. Since then it answers the call with its
question, and the client sends the whole call again with the reply and the server's `requestState`.
"""

import hashlib
import secrets
import time

from mcp.server import ServerRequestContext
from mcp.server.request_state import RequestStateBoundary, RequestStateSecurity
from mcp.types import (
    CallToolRequestParams,
    ElicitRequest,
    ElicitRequestFormParams,
    ElicitResult,
    InputRequiredResult,
)
from mcp.types.version import MODERN_PROTOCOL_VERSIONS

LIFE = 600
"""Seconds for which a question can be answered."""

_KEY = "confirm"
# Some clients accept a form with no fields without showing it.
_FORM = {"type": "object", "properties": {_KEY: {"type": "boolean", "title": "Go ahead"}}, "required": [_KEY]}


class InputRequired(Exception):
    """The call ends with this question, and comes again with the reply."""

    def __init__(self, result: InputRequiredResult) -> None:
        self.result = result


def can_be_asked(context: ServerRequestContext) -> bool:
    """A client that names no mode of elicitation has forms."""
    capabilities = context.session.client_capabilities
    modes = capabilities.elicitation if capabilities else None
    return modes is not None and (modes.form is not None or modes.url is None)


class Confirmations:
    def __init__(self) -> None:
        self.boundary = RequestStateBoundary(
            RequestStateSecurity.ephemeral(ttl=LIFE), default_audience="owed"
        )
        """Seals each state, and lets it back in only with the same tool, arguments and customer."""
        self._spent: dict[str, float] = {}

    async def ask(self, context: ServerRequestContext, params: CallToolRequestParams, text: str) -> bool:
        """A reply counts once, and only for the very words that were shown."""
        if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            return _is_yes(await context.session.elicit_form(text, _FORM, context.request_id))
        shown = hashlib.sha256(text.encode()).hexdigest()
        state, reply = params.request_state or "", (params.input_responses or {}).get(_KEY)
        if state.startswith(shown) and isinstance(reply, ElicitResult) and self._spend(state):
            return _is_yes(reply)
        question = ElicitRequest(params=ElicitRequestFormParams(message=text, requested_schema=_FORM))
        raise InputRequired(
            InputRequiredResult(input_requests={_KEY: question}, request_state=shown + secrets.token_hex(16))
        )

    def _spend(self, state: str) -> bool:
        now = time.time()
        self._spent = {each: until for each, until in self._spent.items() if until > now}
        if state in self._spent:
            return False
        self._spent[state] = now + LIFE
        return True


def _is_yes(reply: ElicitResult) -> bool:
    return reply.action == "accept" and (reply.content or {}).get(_KEY) is True
