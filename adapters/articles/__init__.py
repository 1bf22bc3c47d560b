"""The help centre in `articles/`, beside a book."""

from adapters.articles.folder import FOLDER, read_articles

__all__ = ["FOLDER", "read_articles"]
