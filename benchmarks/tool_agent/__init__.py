"""Model calls and tokens for a finished retail task: Owed beside a tool-calling agent."""

from benchmarks.tool_agent.contest import measure

__all__ = ["measure"]
