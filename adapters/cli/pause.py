"""`owed pause` and `owed resume`."""

from adapters.cli.stored import with_cases


def pause() -> None:
    """Pause the bot everywhere: each new message becomes a case."""
    from bot.desk.commands import PAUSED

    with_cases(lambda cases: cases.pause(True))
    print(PAUSED)


def resume() -> None:
    """Let a paused bot answer again."""
    from bot.desk.commands import RESUMED

    with_cases(lambda cases: cases.pause(False))
    print(RESUMED)
