"""Whether a model's call of a tool may run (G11)."""

from guard.tool_call.authorization import Authorization
from guard.tool_call.authorizer import authorize, record_named

__all__ = ["Authorization", "authorize", "record_named"]
