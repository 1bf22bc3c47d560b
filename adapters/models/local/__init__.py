"""The reader that needs no account: the book's own words and examples, and a small embedding model."""

from adapters.models.local.reader import LocalReader

__all__ = ["LocalReader"]
