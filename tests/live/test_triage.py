"""Four culprits at once: the first screen names each, its cause and its function."""
import re

import pytest

pytestmark = pytest.mark.bpf

# A row from its HINT onwards: the cause, the command, then a function.
CULPRITS = {
    "a spinner": r"spinner +three_quarters",
    "a fault storm": r"faults +faulter +\S",
    "a pipe ping-pong": r"switching +pingpong +\S",
    "a loop of short commands": r"\(x\d+\).* spawning +shortlived ← ?sh +\S",
}


def unexplained(terminal):
    return [name for name, row in CULPRITS.items()
            if not re.search(row.replace(r"\S", r"[^\s…]"), terminal.text)]


@pytest.mark.parametrize("pmu", [None, "clock"], ids=["no PMU", "stand-in PMU"])
def test_four_culprits_on_the_first_screen(box, pmu):
    # A hint needs a share of a CPU, which a loaded machine might not leave them.
    for command in (["spinner", 0], ["faulter", 0], ["pingpong", 0],
                    ["sh", "-c", "while :; do shortlived; done"]):
        box.start("nice", "-n", -10, *command)
    terminal = box.screen(pmu=pmu, columns=80, lines=24)
    terminal.wait_for(lambda t: not unexplained(t))
    if pmu:
        assert "IPC" in terminal.line_with("PID")
    terminal.quit()
