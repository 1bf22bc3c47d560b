"""Finds and runs one command, and imports no other's module."""

import os
import sys
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup
from typer.main import get_command, get_group

from adapters.cli.examples import with_examples

# Each command's module, its function or group in that module, and its line in `owed --help`.
COMMANDS = {
    "chat": ("chat", "chat", "Talk to the bot in a terminal."),
    "serve": ("serve", "serve", "Run it on Slack, Discord and HTTP."),
    "decide": ("decide", "decide", "Say what is owed, and why."),
    "review": ("review", "review", "Check any bot's reply."),
    "authorize": ("authorize", "authorize", "Check any agent's tool call."),
    "mcp": ("mcp", "mcp", "Gate the tools of an MCP server."),
    "init": ("init", "init", "Start a book of your own."),
    "draft": ("draft", "draft", "Draft a book from a policy in prose."),
    "check": ("check", "check", "Prove a book, and run its tests."),
    "articles": ("articles", "app", "Approve what the bot may quote."),
    "diff": ("diff", "diff", "Compare two books."),
    "replay": ("replay", "replay", "Run transcripts on a fake model."),
    "eval": ("evaluate", "evaluate", "Score the configured model."),
    "cases": ("cases", "app", "Work on cases and commitments."),
    "pause": ("pause", "pause", "Stop the bot from answering."),
    "resume": ("pause", "resume", "Let it answer again."),
    "audit": ("audit", "app", "Search and verify the log."),
    "gaps": ("gaps", "gaps", "Show what the bot could not answer."),
    "wordings": ("wordings", "app", "Manage the model's wordings."),
    "doctor": ("doctor", "doctor", "Check a set-up."),
}

PIPE_CLOSED = 141
"""What a shell reports of a program that SIGPIPE ended. The signal itself would come of sockets too."""


class Commands(TyperGroup):
    """Each is a name and a line of help, until it is named on the command line."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        for name, (_, _, summary) in COMMANDS.items():
            self.add_command(TyperCommand(name, short_help=summary))

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] in COMMANDS:
            self.add_command(_load(args[0]), args[0])
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: Any) -> None:
        from policy import InputError

        try:
            try:
                super().invoke(ctx)
            finally:
                print(end="", flush=True)
        except InputError as error:
            print(error, file=sys.stderr)
            raise typer.Exit(2) from None
        except BrokenPipeError:
            # Python flushes once more as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise typer.Exit(PIPE_CLOSED) from None


def _load(name: str) -> Any:
    module, attribute, _ = COMMANDS[name]
    found = getattr(import_module(f"adapters.cli.{module}"), attribute)
    parent = typer.Typer(add_completion=False, rich_markup_mode=None)
    if isinstance(found, typer.Typer):
        parent.add_typer(found, name=name)
        command = get_group(parent).commands[name]
    else:
        parent.command(name)(found)
        command = get_command(parent)
    _add_examples(command, f"owed {name}")
    return command


def _add_examples(command: Any, path: str) -> None:
    # Left to itself, a group's list would cut each line short.
    command.short_help = command.help
    command.help = with_examples(command.help, path)
    for name, each in getattr(command, "commands", {}).items():
        _add_examples(each, f"{path} {name}")
