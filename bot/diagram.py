"""Draws the state machine from its table, for docs/conversation.md: `python -m bot.diagram`."""

from collections import defaultdict

from bot.machine import IN_ANY_STATE, TABLE


def diagram() -> str:
    """In Mermaid. `flagged` is idle with a case open, so it leaves by idle's arrows too."""
    arrows: dict[tuple[str, str], list[str]] = defaultdict(list)
    for state, row in TABLE.items():
        for event, move in (IN_ANY_STATE | row).items():
            for target in move.to if state != "flagged" else ():
                if target != state:
                    arrows[state, target].append(event.__name__)
    arrows["idle", "flagged"].append("Alarmed")
    arrows["flagged", "idle"].append("an agent releases the case")
    lines = [f"    {start} --> {end}: {', '.join(events)}" for (start, end), events in arrows.items()]
    return "\n".join(["stateDiagram-v2", "    [*] --> idle", *lines])


if __name__ == "__main__":
    print(diagram())
