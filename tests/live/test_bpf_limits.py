"""The bpf engine with little privilege, little room, company, and a sudden end."""
import os
import signal

import pytest

from harness import Namespace, find_row, find_rows, wait_until
from harness.soak import assert_kill_9_leaves_nothing
from test_bpf_counts import rows_until_exit, started

pytestmark = pytest.mark.bpf


def test_two_capabilities_are_enough(box):
    stream = box.stream(caps=["perfmon", "bpf"], pmu="clock")
    assert stream.next_report()["engine"] == "bpf"
    child = box.start("shortlived")
    rows = [row for row in rows_until_exit(stream, child.pid) if row["pid"] == child.pid]
    assert sum(row["events"]["cache-misses"]["count"] for row in rows) > 1000
    assert stream.stop().stderr == ""


@pytest.mark.parametrize("capability", ["perfmon", "bpf"])
def test_one_capability_is_refused_in_one_line(box, capability):
    message = box.pmutop("-b", "--engine", "bpf", caps=[capability], status=1).stderr
    assert "CAP_PERFMON and CAP_BPF" in message and message.count("\n") == 1
    assert box.reports("-n", 1, "-d", 0.05, caps=[capability])[0]["engine"] == "task"


def test_other_namespaces_are_one_row_and_nested_ones_are_seen(box):
    with Namespace() as other:
        other.start("faulter")
        box.start("unshare", "--pid", "--fork", "--kill-child", "spinner")
        report = started(box).until(lambda report: find_row(report, command="spinner") and any(
            row["faults"] > 1000 for row in find_rows(report, command="[other namespaces]")))
    assert not find_row(report, command="faulter")
    pid = find_row(report, command="spinner")["pid"]
    assert box.run("cat", f"/proc/{pid}/comm").stdout == "spinner\n"


def test_two_instances_count_the_same(box):
    streams = [started(box), started(box, "-e", "page-faults")]
    child = box.start("shortlived", 3000)
    first, second = (sum(row["faults"] for row in rows_until_exit(stream, child.pid)
                         if row["pid"] == child.pid) for stream in streams)
    assert first == second > 3000


def test_a_full_map_loses_no_counts_and_then_grows(box):
    threads = 10000 + 64 * os.cpu_count()
    stream = started(box, "--by", "command", delay=0.05)

    def burst():
        stream.signal(signal.SIGSTOP)
        wait_until(lambda: stream.proc_status("State").startswith("T"))
        box.run("taskset", "-c", min(os.sched_getaffinity(0)), "hatcher", threads)
        stream.signal(signal.SIGCONT)
        return stream.until(lambda report: any(
            row["faults"] > 1000 for row in find_rows(report, command="hatcher")))

    full = burst()
    assert full["uncounted_tasks"] > 0 and any("BPF map" in text for text in full["notices"])
    assert sum(find_row(full, command=name)["faults"]
               for name in ("hatcher", "[map full]")) >= threads
    grown = burst()
    assert grown["uncounted_tasks"] == 0 and not find_row(grown, command="[map full]")
    assert find_row(grown, command="hatcher")["faults"] >= threads


@pytest.mark.tools("bpftool")
def test_nothing_stays_in_the_kernel_after_kill_9(box):
    assert_kill_9_leaves_nothing(box, started(box, pmu="clock"))


def test_hiding_the_kernels_types_stops_nothing(box):
    """A kernel that fits the programs itself needs no file; on others the task engine steps in."""
    box.run("mount", "-t", "tmpfs", "none", "/sys/kernel/btf")
    spinner = box.start("spinner")
    stream = box.stream()
    stream.until(lambda report: find_row(report, pid=spinner.pid))
    assert stream.stop().stderr == ""


@pytest.mark.tools("strace")
def test_a_kernel_without_btf_gets_the_task_engine_and_the_reason(box):
    box.run("mount", "-t", "tmpfs", "none", "/sys/kernel/btf")
    old_kernel = ["strace", "-o", "/dev/null", "-e", "inject=bpf:error=EINVAL"]
    message = box.pmutop("-b", "--engine", "bpf", prefix=old_kernel, status=1).stderr
    assert "BTF" in message and message.count("\n") == 1
    assert box.reports("-n", 1, "-d", 0.05, prefix=old_kernel)[0]["engine"] == "task"
