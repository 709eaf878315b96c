"""Four culprits at once: the first screen names each, its cause and its function."""
import pytest

from harness import find_row
from harness.culprits import CULPRITS, start_culprits, unexplained

PMUS = pytest.mark.parametrize("pmu", [None, "clock"], ids=["no PMU", "stand-in PMU"])


@pytest.mark.bpf
@PMUS
def test_four_culprits_on_the_first_screen(box, pmu):
    start_culprits(box)
    terminal = box.screen(pmu=pmu, columns=80, lines=24)
    terminal.wait_for(lambda t: not unexplained(t))
    if pmu:
        assert "IPC" in terminal.line_with("PID")
    terminal.quit()


@pytest.mark.user_events
@PMUS
def test_an_ordinary_user_sees_the_loop_by_its_parent(box, pmu):
    start_culprits(box, user=True)
    terminal = box.screen(pmu=pmu, columns=80, lines=24, user=True)
    rows = CULPRITS | {"a loop of short commands": r"\[sh children\]"}
    terminal.wait_for(lambda t: not unexplained(t, rows))
    terminal.quit()


def test_brief_children_have_their_faults(box):
    stream = box.stream("--engine", "task", "--set", "software", delay=0.5)
    stream.next_report()
    # Less than two ticks in an interval gets no row, and a loaded machine might leave no more.
    box.start("nice", "-n", -10, "sh", "-c",
              "sleep 1; for i in $(seq 200); do shortlived; done; sleep 1000; :")
    faults = 0

    def all_are_counted(report):
        nonlocal faults
        faults += sum(row["faults"] or 0 for row in report["rows"]
                      if row["command"] in ("shortlived", "[sh children]"))
        assert faults < 200 * 1200
        return faults > 200 * 500

    stream.until(all_are_counted)


def test_a_child_that_had_a_row_is_not_counted_again(box):
    stream = box.stream("--engine", "task", "--set", "software", delay=0.1)
    stream.next_report()
    box.start("sh", "-c", "spinner 0.5; sleep 0.5; faulter 0; true")

    def is_over(report):
        children = find_row(report, command="[sh children]")
        assert not children or children["cpu_seconds"] < 0.25
        return find_row(report, command="faulter")

    stream.until(is_over)


def test_the_task_engine_has_the_machines_faults_and_switches(box):
    box.start("sh", "-c", "while :; do shortlived; done")
    (report,) = box.reports("--engine", "task", "--set", "software", "--by", "system", "-n", 1,
                            "-d", 0.5)
    (row,) = report["rows"]
    assert row["faults"] >= 1000 and row["metrics"]["switches_per_second"] > 0
