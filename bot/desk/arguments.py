"""What follows an agent's command: bare words, and NAME=ANSWER."""

import re

from bot.desk.refusal import Refusal
from policy import Book

_WORD = re.compile(r'([^\s=]*)=(?:"((?:[^"]|"")*)"(?!\S)|[“„](.*?)[”“](?!\S)|(\S*))|(\S+)', re.DOTALL)
"""A phone turns straight quotes into curly ones."""


def read_arguments(book: Book, text: str, usage: str) -> tuple[list[str], dict[str, str]]:
    words, pairs, unquoted = [], {}, ""
    for name, straight, curly, plain, word in _WORD.findall(text):
        if word and unquoted:
            # Or the 2 of "Flat 2" would be an amount.
            raise Refusal(f'Put a text of several words in quotes: {unquoted}="..."')
        if word:
            words.append(word)
        elif plain.startswith(tuple('"“„')):
            raise Refusal(f"The quotes after {name}= are not closed. Write: {usage}")
        else:
            pairs[name.lower()] = straight.replace('""', '"') or curly or plain
            question = book.questions.get(name.lower())
            unquoted = name if plain and question and question.is_text else ""
    return words, pairs
