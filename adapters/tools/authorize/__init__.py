"""`owed authorize --batch`: tool calls and recorded conversations, tried on a book."""
