"""From a folder of articles to their passages."""

import os
from pathlib import Path

from adapters.articles.html import html_passages
from adapters.articles.markdown import markdown_passages
from guard.passage import Passage
from policy.mistakes import InputError

FOLDER = "articles"
MAX_BYTES = 2_000_000
MAX_PASSAGES = 20_000

_FORMATS = {
    ".md": markdown_passages,
    ".markdown": markdown_passages,
    ".html": html_passages,
    ".htm": html_passages,
}


def article_files(folder: Path) -> list[Path]:
    """In any folder within. Pictures, style sheets and whatever is hidden are passed over."""
    files: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(each for each in folders if not each.startswith("."))
        paths = (Path(parent, each) for each in sorted(names) if not each.startswith("."))
        files += (each for each in paths if each.suffix.lower() in _FORMATS)
    return files


def read_articles(folder: Path) -> tuple[Passage, ...]:
    """None if there is no such folder. An `InputError` names the file that cannot be used."""
    passages: list[Passage] = []
    for path in article_files(folder):
        try:
            passages += _FORMATS[path.suffix.lower()](_contents(path), path.relative_to(folder).as_posix())
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        except UnicodeError:
            raise InputError(f"{path}: this is not UTF-8 text; save it as UTF-8") from None
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        if len(passages) > MAX_PASSAGES:
            raise InputError(f"{folder}: there are more than {MAX_PASSAGES:,} passages")
    return tuple(passages)


def _contents(path: Path) -> bytes:
    if not path.is_file():
        raise InputError("this is no ordinary file, or is a link that leads nowhere")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"an article may have at most {MAX_BYTES // 1_000_000} MB; split it")
    return path.read_bytes()
