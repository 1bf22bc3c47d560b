"""From a policy in prose to a book, and how much of that prose a book enforces."""
