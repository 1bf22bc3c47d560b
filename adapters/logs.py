"""The process's own log, on standard error. It holds no customer's words and no secret."""

import logging
import sys

import structlog


def configure_logs(level: int) -> None:
    """Readable at a terminal, and JSON lines anywhere else."""
    readable = structlog.dev.ConsoleRenderer(colors=False, exception_formatter=structlog.dev.plain_traceback)
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper("iso"),
            *(
                [readable]
                if sys.stderr.isatty()
                else [structlog.processors.format_exc_info, structlog.processors.JSONRenderer()]
            ),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
    )
    # The libraries' own warnings are about what Owed handles, or does not use.
    libraries = logging.StreamHandler()
    libraries.setLevel(logging.ERROR)
    logging.basicConfig(handlers=[libraries])
