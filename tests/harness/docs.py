"""Runs the commands that a document shows, so that it cannot drift from the program."""
import re

import pytest

from .paths import ROOT

ALTERNATE_SCREEN = b"\x1b[?1049h"


def documented_commands(document):
    """A pytest parameter for each command in the ```sh blocks of a Markdown file.

    `document` is relative to the checkout. A backslash continues a command on the next line.
    """
    text = (ROOT / document).read_text()
    commands = []
    for block in re.finditer(r"^ *```sh\n(.*?)^ *```$", text, re.M | re.S):
        for command in re.finditer(r"^ *([^#\s](?:\\\n|.)*)", block[1], re.M):
            line = text.count("\n", 0, block.start(1) + command.start()) + 1
            commands.append(pytest.param(command[1], id=f"{document}:{line}"))
    assert commands, f"{document} shows no commands"
    return commands


def run_documented(box, command, ready, **options):
    """Runs a command as if typed on a terminal, checks that it succeeds, and returns what showed.

    If it opens the dashboard, q is pressed once `ready` (as for Terminal.wait_for) holds.
    A leading sudo runs it as root; all else runs as an ordinary user.
    """
    bare = command.removeprefix("sudo ")
    terminal = box.terminal("bash", "-o", "pipefail", "-c", bare, user=bare == command,
                            columns=160, lines=100, **options)
    terminal.wait_for(lambda t: ALTERNATE_SCREEN in t.raw or not t.process.running)
    if ALTERNATE_SCREEN not in terminal.raw:
        assert terminal.wait_exit() == 0, terminal.text
        return terminal.text
    terminal.wait_for(ready)
    shown = terminal.text
    terminal.quit()
    return shown
