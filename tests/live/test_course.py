"""Every command of the course runs, and its dashboards show the lesson that they are about."""
import re

import pytest

from harness import ROOT, documented_commands, run_documented

COURSE = "docs/course.md"


def variants_in(box, command):
    """The names of the processes that the command starts."""
    words = command.partition("pmutop-lesson")[2].split()
    table = box.run("pmutop-lesson").stdout.partition("TOPIC\n")[2]
    pairs = [row[1:3] for row in map(str.split, table.splitlines()) if row[0] in words]
    names = [name for pair in pairs for name in pair]
    return [name for name in names if name in words] or names


@pytest.mark.bpf
@pytest.mark.tools("valgrind")
@pytest.mark.parametrize("command", documented_commands(COURSE))
def test_command(box, command):
    names = variants_in(box, command)
    shown = run_documented(box, command, pmu="clock",
                           ready=lambda t: all(t.line_with(f" {name} ") for name in names))
    assert all(name in shown for name in names) and shown.strip()


def test_the_course_uses_every_lesson(host):
    text = (ROOT / COURSE).read_text()
    table = host.run("pmutop-lesson").stdout.partition("TOPIC\n")[2]
    for name, *_ in map(str.split, table.splitlines()):
        assert re.search(rf"pmutop-lesson (--rounds \d+ )?{name}\b", text)
