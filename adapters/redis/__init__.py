"""Conversations, queues, cases and the log, in Redis."""
