"""What may be said and done: checks of a model's plan, promises and tool calls, and the book's plain wording.

The names below are the public API.
"""

from guard.plan import Violation
from guard.review.reviewer import Review, review
from guard.tool_call import Authorization, authorize, record_named
from guard.wording.plain import Wording, plain_wording

__all__ = [
    "Authorization",
    "Review",
    "Violation",
    "Wording",
    "authorize",
    "plain_wording",
    "record_named",
    "review",
]
