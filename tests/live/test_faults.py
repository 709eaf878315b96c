"""When a kernel call fails, pmutop gives a clear message or a labelled gap, and no false number.

The last call of each kind fails in turn. With PMUTOP_ALL_FAULTS=1, all do, once and for good.
"""
import dataclasses
import os
import re

import pytest

from harness import find_row
from harness.faults import (ROUND, Fault, assert_clear_end, assert_true_numbers, kinds_of_call,
                            read_reports, tracer)

pytestmark = [pytest.mark.exact, pytest.mark.tools("strace")]

ROUNDS = 1000
# Descriptions of the machine and libraries' own files, which are many and alike.
PLAIN = re.compile(r"/(sys|usr|etc|lib)/|^newfstatat")


def faults_of(box, run, wanted=""):
    run(tracer(box.dir / "calls"))
    kinds = kinds_of_call(box.dir / "calls")
    if os.environ.get("PMUTOP_ALL_FAULTS"):
        return [dataclasses.replace(fault, lasting=lasting) for faults in kinds.values()
                for fault in faults for lasting in {False, fault.call != "write"}]
    chosen = [faults[-1] for kind, faults in kinds.items()
              if re.search(wanted, kind) and not PLAIN.search(kind)]
    assert len(chosen) > 5
    return chosen


def batch(box, *arguments):
    """A function that runs pmutop through a prefix, and gives its result and reports."""
    def run(prefix):
        report, recording = box.dir / "report", box.dir / "recording"
        report.unlink(missing_ok=True)
        recording.unlink(missing_ok=True)
        result = box.pmutop("--format", "json", "-o", report, "--record", recording, "--symbols", 2,
                            *arguments, prefix=prefix, pmu="exact", status=None)
        return result, read_reports(report)
    return run


def test_a_commands_totals_are_exact_or_it_says_why(box, engine):
    run = batch(box, "--engine", engine, "--total", "-d", 0.02, "--", "known", *ROUND.values(),
                ROUNDS)
    for fault in faults_of(box, run):
        print(fault)
        result, reports = run(fault.prefix())
        assert_clear_end(result.status, result.stderr)
        if result.status == 0:
            assert find_row(reports[0], command="known")["exited"]
            assert_true_numbers(reports[0], ROUNDS)


def test_each_interval_is_true_or_it_says_why(box, engine):
    known = box.start("known", *ROUND.values())
    run = batch(box, "--engine", engine, "-n", 2, "-d", 0.03, "-p", known.pid)
    for fault in faults_of(box, run, r"perf_event|bpf|clock|/proc//(task|stat)"):
        print(fault)
        result, reports = run(fault.prefix())
        assert_clear_end(result.status, result.stderr)
        assert result.status or len(reports) == 2
        for report in reports:
            assert_true_numbers(report)
            assert not find_row(report, pid=known.pid, exited=True)


def test_the_screen_ends_and_gives_the_terminal_back(box):
    def run(prefix):
        terminal = box.screen("-n", 2, "-d", 0.02, "--", "sleep", 1000, prefix=prefix, pmu="clock",
                              columns=80, lines=12)
        terminal.wait_exit()
        return terminal

    for fault in faults_of(box, run, r"/dev/|memfd|poll"):
        print(fault)
        terminal = run(fault.prefix(follow=False))
        assert_clear_end(terminal.process.popen.returncode, terminal.raw.decode(errors="replace"))
        assert terminal.restored or fault.call in ("ioctl", "write")


def test_a_cpu_that_cannot_be_sampled_is_told_of(box):
    run = batch(box, "-n", 1, "-d", 0.02)
    _, (report,) = run(Fault("ioctl", 1).prefix())
    assert any(notice.startswith("No samples of cpu-clock") for notice in report["notices"])


def test_being_unable_to_wait_ends_the_run(box):
    result, _ = batch(box)(Fault("ppoll", 1, lasting=True).prefix())
    assert result.status == 1 and "cannot wait" in result.stderr


def test_a_failed_read_does_not_swell_the_next_interval(box):
    """Over the clock stand-in, cycles are the nanoseconds of CPU time."""
    arguments = ("--engine", "task", "-e", "cycles", "-n", 4, "-d", 0.2,
                 "-p", box.start("spinner").pid)
    failing = ["strace", "-o", "calls", "-P", "anon_inode:[perf_event]",
               "-e", "inject=read:error=EIO:when=4"]
    rows = [report["rows"][0] for report in box.reports(*arguments, prefix=failing, pmu="clock")]
    assert "INJECTED" in (box.dir / "calls").read_text()
    assert any("missing" in row["events"]["cycles"] for row in rows)
    for row in rows:
        assert row["events"]["cycles"].get("count", 0) <= row["cpu_seconds"] * 1.2e9 + 1e7
