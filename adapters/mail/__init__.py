"""Mail to customers, which carries only their one-time codes."""
