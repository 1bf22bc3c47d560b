"""The gate: the book between any agent and its tools (G11), on the bot's own ledger (G10)."""

from bot.gate.call import Call, Confirm, Execute, NotDone, NotSent, Report
from bot.gate.gate import TIMEOUT, Gate

__all__ = ["TIMEOUT", "Call", "Confirm", "Execute", "Gate", "NotDone", "NotSent", "Report"]
