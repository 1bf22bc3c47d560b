"""What a channel can tell the store in a message's `place`. Each is optional."""

ADDRESS = "address"
"""A digest of where it came from, on a channel whose identities are free. Limits on tries hold for it too."""
SEEN = "seen"
"""The token of the last question on its writer's screen, where one that was sent may not have been shown."""
HISTORY = "history"
"""Its id in the history, on a channel for which Owed keeps one."""
