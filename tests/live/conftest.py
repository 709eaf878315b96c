"""Fixtures of the live tests, which run build/pmutop on the real kernel.

    make all test-programs && /usr/bin/python3 -m pytest tests/live/test_x.py

    @pytest.mark.exact
    def test_ipc(box, engine):
        known = box.start("known", 100, 250, 40, 10, 50, 2)
        pmutop = box.stream("--engine", engine, pmu="exact")
        report = pmutop.until(lambda report: find_row(report, pid=known.pid))

        terminal = box.screen("-d", 0.2, pmu="exact", columns=80, lines=24)
        terminal.wait_for(lambda t: "2.50" in t.line_with("known"))
        terminal.send("/", "kno", "Enter")
        terminal.quit()

harness/box.py has the ways to run a program (as a user, with capabilities, ...), and
harness/plugin.py the markers: root, namespace, bpf, exact, user_events and tools("perf").
harness/docs.py runs the commands that a document shows.
Workloads are tests/programs/NAME.c; the first line of each gives its arguments.
"""
import pytest

from harness import Box, Namespace
from harness.plugin import require


@pytest.fixture
def box():
    """A private pid namespace: pmutop sees only what the test starts."""
    require("namespace")
    with Namespace() as namespace:
        yield namespace


@pytest.fixture
def host():
    """The same with no namespace, for tests of one command or file. It needs no privilege."""
    with Box() as plain:
        yield plain


@pytest.fixture(params=[pytest.param("bpf", marks=pytest.mark.bpf), "task"])
def engine(request):
    """Runs the test once for each counting engine."""
    return request.param


@pytest.fixture(params=[pytest.param(False, id="root", marks=pytest.mark.root),
                        pytest.param(True, id="user", marks=pytest.mark.user_events)])
def user(request):
    """Runs the test as root and as an ordinary user: pass it on as `user=user`."""
    return request.param
