"""The harness keeps the promises that other tests rest on."""
import re
import signal
import sys
from pathlib import Path

import pytest

from harness import ROOT, Namespace, ordinary_user


def test_a_box_shows_only_its_own_processes(box):
    crowd = box.start("crowd", 2, 3, user=True)
    assert crowd.read_line() == "ready"
    names = box.run("sh", "-c", "cat /proc/[0-9]*/comm").stdout.split()
    assert sorted(names) == ["crowd"] * 3 + ["reaper", "sh"]
    assert box.run("cat", f"/proc/{crowd.pid}/comm").stdout == "crowd\n"


@pytest.mark.namespace
def test_nothing_outlives_its_box():
    with Namespace() as box:
        shell = box.start("sh", "-c", "setsid sleep 999 & echo started; wait")
        shell.read_line()
        child = Path(f"/proc/{shell.host_pid}/task/{shell.host_pid}/children").read_text().strip()
        assert Path("/proc", child).exists()
    assert not Path("/proc", child).exists()
    assert not box.dir.exists()


def test_an_ordinary_user_has_only_the_capabilities_given(box):
    def status(**options):
        return box.run("cat", "/proc/self/status", **options).stdout
    assert f"Uid:\t{ordinary_user().pw_uid}\t" in status(user=True)
    assert "CapEff:\t0000000000000000" in status(user=True)
    assert "CapEff:\t000000c000000000" in status(caps=["perfmon", "bpf"])


@pytest.mark.exact
@pytest.mark.tools("perf")
def test_perf_sees_known_counts_over_the_stand_in(box):
    result = box.run("perf", "stat", "-x,", "-e", "cycles,instructions",
                     "known", 100, 250, 40, 10, 50, 2, 10, pmu="exact")
    assert re.findall(r"^\d+", result.stderr, re.M) == ["1000", "2500"]


@pytest.mark.parametrize("command", ["spinner 0.01 2", "faulter 2", "pingpong 9", "spawner 3 9"])
def test_workloads_end_when_told_to(host, command):
    assert host.run(*command.split(), user=True).stderr == ""


def test_the_terminal_passes_keys_sizes_and_signals(box):
    terminal = box.terminal("sh", "-c", "read a; stty size raw; printf 'x\\033[3b'; exec sleep 99")
    terminal.resize(33, 11)
    terminal.send("Enter")
    terminal.wait_for("xxxx")
    assert "11 33" in terminal.text and not terminal.restored
    terminal.hang_up()
    assert terminal.wait_exit() == -signal.SIGHUP


@pytest.mark.parametrize("ci, status", [("true", 1), (None, 0)])
def test_a_skip_fails_in_ci(host, ci, status):
    test = host.write("test_skip.py", "import pytest\n"
                      "@pytest.mark.tools('no-such-tool')\ndef test_it(): pass\n")
    result = host.run(sys.executable, "-m", "pytest", "-rs", "-p", "harness.plugin", test,
                      env={"CI": ci, "PYTHONPATH": ROOT / "tests"}, status=status)
    assert "needs no-such-tool" in result.stdout
