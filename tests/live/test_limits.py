"""Counting under tight limits, refusals and churn."""
import signal
import time

import pytest

from harness import find_row, find_rows, wait_until
from harness.puppet import Puppet


def has_ipc(pid):
    return lambda report: any(row["metrics"]["ipc"] for row in find_rows(report, pid=pid))


def assert_possible(report):
    """No thread can have had more time than there was, give or take the reading of it."""
    for row in report["rows"]:
        if row["command"] in ("spinner", "shortlived", "spawner"):
            assert (row["cpu_seconds"] or 0) <= report["seconds"] + 1


def test_a_late_spinner_is_measured_within_64_descriptors(box, engine):
    crowd = box.start("crowd", 1, 500)
    crowd.read_line()
    stream = box.stream("--engine", engine, "-i", pmu="clock", prefix=["prlimit", "--nofile=64:64"])
    stream.next_report()
    stream.until(has_ipc(box.start("spinner").pid))


def test_a_busy_thread_takes_the_descriptors_of_idle_ones(box):
    box.start("crowd", 1, 500).read_line()
    puppet = Puppet(box)
    stream = box.stream("--engine", "task", "-p", f"2-{puppet.pid}", pmu="clock",
                        prefix=["prlimit", "--nofile=64:64"])
    stream.next_report()
    puppet.tell("exec", "spinner")
    stream.until(has_ipc(puppet.pid))


def test_threads_left_without_descriptors_are_counted(box):
    spinner = box.start("nice", "spinner", 0, 10)
    stream = box.stream("--engine", "task", "-p", spinner.pid, pmu="clock",
                        prefix=["prlimit", "--nofile=64:64"])
    report = stream.until(lambda report: has_ipc(spinner.pid)(report) and any(
        "ulimit -n" in notice for notice in report["notices"]))
    assert report["uncounted_tasks"] > 0
    assert find_row(report, pid=spinner.pid)["events"]["cycles"]["coverage"] < 1


def test_being_stopped_makes_one_long_true_interval(box, engine):
    spinner = box.start("spinner")
    stream = box.stream("--engine", engine, pmu="clock", delay=0.1)
    stream.until(has_ipc(spinner.pid))
    stream.signal(signal.SIGSTOP)
    wait_until(lambda: stream.proc_status("State").startswith("T"))
    resume = time.monotonic() + 1.5
    wait_until(lambda: time.monotonic() > resume)
    stream.signal(signal.SIGCONT)
    report = stream.until(lambda report: report["seconds"] >= 1.5)
    row = find_row(report, pid=spinner.pid)
    assert 0 < row["metrics"]["cpu_percent"] < 120
    assert row["metrics"]["ipc"] == pytest.approx(1, rel=0.1)


@pytest.mark.parametrize("mode", [1, 2])
def test_hidepid_leaves_own_tasks_and_says_so(box, mode):
    box.run("mount", "-t", "proc", "-o", f"hidepid={mode}", "proc", "/proc")
    stream = box.stream(user=True)
    stream.next_report()
    theirs, ours = box.start("spinner"), box.start("spinner", user=True)
    report = stream.until(lambda report: find_row(report, pid=ours.pid))
    assert not find_row(report, pid=theirs.pid) and report["scope"] == "own tasks"
    assert any("hidepid" in notice for notice in report["notices"])
    assert "hidepid" in box.pmutop("-b", "-p", theirs.pid, user=True, status=1).stderr


@pytest.mark.parametrize("answer", ["EPERM", "ENOSYS"])
def test_a_seccomp_filter_leaves_the_built_in_quantities(box, answer):
    faulter = box.start("faulter")
    report = box.stream("--symbols", 1, prefix=["noperf", answer]).until(
        lambda report: any(row["faults"] for row in find_rows(report, pid=faulter.pid)))
    assert (report["engine"], report["set"]) == ("task", "software")
    assert "seccomp" in report["notices"][0] and len(report["notices"][0]) <= 80
    (row,) = box.total("--", "spawner", 5, 1000, prefix=["noperf", answer])["rows"]
    assert 5000 <= row["faults"] < 6000
    assert "seccomp" in box.pmutop("-b", "--engine", "bpf", prefix=["noperf", answer],
                                   status=1).stderr


def test_another_namespaces_proc_is_refused(box):
    result = box.pmutop("-b", "-n", 1, prefix=["unshare", "--pid", "--fork"], status=1)
    assert "mount -t proc" in result.stderr


def test_the_bpf_engine_names_the_privilege_that_it_lacks(box):
    assert "CAP_BPF" in box.pmutop("-b", "--engine", "bpf", user=True, status=1).stderr


def test_churn_gives_no_crash_leak_or_impossible_number(box, engine):
    box.start("spawner", 0, 1)
    puppet = Puppet(box)
    puppet.tell("threads", 0)
    reports = box.reports("--engine", engine, "-n", 40, "-d", 0.05, "-H", "-i", pmu="clock",
                          asan=True)
    for report in reports:
        assert_possible(report)
    assert sum(row["faults"] or 0 for report in reports
               for row in find_rows(report, pid=puppet.pid)) > 1000


def test_targets_may_die_in_the_middle_of_attach(box, engine):
    for milliseconds in (0, 2, 5, 10, 20, 40, 80):
        script = (f"spinner {milliseconds / 1000 + 0.001} 4 & "
                  f"pmutop --format json --engine {engine} -d 0.05 -H -p $!")
        result = box.run("sh", "-c", script, pmu="clock", asan=True, status=None)
        if result.status:
            assert result.status == 1 and result.stderr.count("\n") == 1
            assert "no process" in result.stderr or "has exited" in result.stderr
        for report in result.reports:
            assert_possible(report)
