"""A spinner, a fault storm, a pipe ping-pong and a loop of short commands, all at once."""
import re

# A row from its HINT onwards: the cause, the command, then a function.
CULPRITS = {
    "a spinner": r"spinner +(\d+% )?three_quarters",
    "a fault storm": r"faults +faulter +\S",
    "a pipe ping-pong": r"switching +pingpong +\S",
    "a loop of short commands": r"\(x\d+\).* spawning +shortlived ← ?sh +\S",
}


def start_culprits(box, **options):
    for command in (["spinner", 0], ["faulter", 0], ["pingpong", 0],
                    ["sh", "-c", "while :; do shortlived; done"]):
        box.start(*command, **options)


def unexplained(terminal, rows=CULPRITS):
    """The culprits whose row is not on the screen."""
    return [name for name, row in rows.items()
            if not re.search(row.replace(r"\S", r"[^\s…]"), terminal.text)]
