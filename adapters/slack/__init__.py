"""Slack, through Socket Mode or signed HTTP."""

from adapters.slack.gateway import Slack

__all__ = ["Slack"]
