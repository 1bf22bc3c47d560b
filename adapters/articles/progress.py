"""Shows how far the building of an index has come."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import structlog

WORTH_SHOWING = 50
"""Fewer passages take about a second."""

log = structlog.get_logger()


@contextmanager
def progress(total: int) -> Iterator[Callable[[int], None]]:
    """As a bar at a terminal, and elsewhere as a line of the log for each tenth."""
    if total < WORTH_SHOWING:
        yield lambda count: None
    elif sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(f"Indexing {total:,} passages, once", total=total)
            yield lambda count: bar.advance(task, count)
    else:
        done = 0

        def advance(count: int) -> None:
            nonlocal done
            done += count
            if 10 * done // total > 10 * (done - count) // total:
                log.warning("indexing the articles, once", done=done, passages=total)

        yield advance
