"""Who a process is, and which ones are chosen, with each engine."""
import contextlib
import os
import tempfile
from pathlib import Path

import pytest

from harness import find_row, find_rows, ordinary_user, wait_until
from harness.puppet import Puppet


def until_row(stream, **fields):
    return find_row(stream.until(lambda report: find_row(report, **fields)), **fields)


def pids_of(report):
    return {row["pid"] for row in report["rows"]}


def started(box, engine, *arguments, **options):
    stream = box.stream("--engine", engine, *arguments, **{"delay": 0.1, **options})
    stream.next_report()
    return stream


def test_a_process_keeps_one_row_through_renaming_and_exec(box, engine):
    puppet = Puppet(box)
    stream = started(box, engine, pmu="clock")
    puppet.do("threads", 300)
    puppet.do("name", "renamed")
    until_row(stream, pid=puppet.pid, command="renamed")
    puppet.do("uid", ordinary_user().pw_uid)
    until_row(stream, pid=puppet.pid, user=ordinary_user().pw_name)
    puppet.tell("exec", "spinner")
    until_row(stream, pid=puppet.pid, command="spinner")
    report = stream.until(lambda report: any(
        row["metrics"]["ipc"] for row in find_rows(report, pid=puppet.pid)))
    assert len(find_rows(report, pid=puppet.pid)) == 1


def test_a_reused_pid_is_another_process(box, engine):
    puppet = Puppet(box)
    total = box.dir / "recording"
    stream = started(box, engine, "--record", total)
    pid = puppet.do("spawn", "spinner")
    until_row(stream, pid=pid, command="spinner")
    puppet.do("kill", pid)
    assert puppet.do("spawn", "faulter", pid) == pid
    stream.until(lambda report: any(
        row["faults"] for row in find_rows(report, pid=pid, command="faulter")))
    stream.stop()
    rows = find_rows(box.total("--replay", total), pid=pid)
    assert {row["command"]: row["exited"] for row in rows} == {"spinner": True, "faulter": False}
    assert find_row({"rows": rows}, command="spinner")["faults"] < 1000


def test_a_named_process_is_listed_while_idle_and_ends_the_run(box, engine):
    puppet = Puppet(box)
    box.start("spinner")
    stream = started(box, engine, "-p", puppet.pid)
    report = stream.next_report()
    assert pids_of(report) == {puppet.pid} and report["scope"] == f"pid {puppet.pid}"
    puppet.process.kill()
    result = stream.wait()
    assert result.status == 0
    assert find_row(result.reports[-1], pid=puppet.pid)["exited"]


def test_children_are_followed_after_their_parent_has_gone(box, engine):
    puppet = Puppet(box)
    box.start("faulter")
    early = puppet.do("spawn", "spinner")
    stream = started(box, engine, "-p", puppet.pid, "--children")
    late = puppet.do("spawn", "spinner")
    stream.until(lambda report: pids_of(report) == {puppet.pid, early, late})
    puppet.process.popen.kill()
    puppet.process.popen.wait()
    stream.until(lambda report: pids_of(report) == {early, late})
    box.run("sh", "-c", f"kill {early} {late}")
    assert stream.wait().status == 0


def test_a_user_is_chosen_by_name_or_number(box, engine):
    box.start("spinner")
    theirs = box.start("spinner", user=True)
    for user in (ordinary_user().pw_name, ordinary_user().pw_uid):
        report = started(box, engine, "-u", user).until(lambda report: report["rows"])
        assert pids_of(report) == {theirs.pid}


@pytest.fixture
def cgroup():
    """A new cgroup below ours in the unified hierarchy: its folder and its path."""
    mounts = [line.split() for line in Path("/proc/mounts").read_text().splitlines()]
    mount = next((Path(words[1]) for words in mounts if words[2] == "cgroup2"), None)
    if not mount or not os.access(mount, os.W_OK):
        pytest.skip("needs a writable cgroup2 mount")
    ours = Path("/proc/self/cgroup").read_text().split("0::/")[1].split("\n")[0]
    folder = Path(tempfile.mkdtemp(prefix="pmutop-test-", dir=mount / ours))
    yield folder, f"/{folder.relative_to(mount)}"

    def removed():
        with contextlib.suppress(OSError):
            folder.rmdir()
        return not folder.exists()
    wait_until(removed, "the cgroup to empty")


@pytest.mark.parametrize("by_folder", [False, True])
def test_a_cgroup_gains_a_process_that_moves_in(cgroup, box, engine, by_folder):
    folder, path = cgroup
    box.start("faulter")
    mover = box.start("spinner")
    stream = started(box, engine, "-G", folder if by_folder else path)
    assert not stream.next_report()["rows"]
    (folder / "cgroup.procs").write_text(str(mover.host_pid))
    assert pids_of(stream.until(lambda report: report["rows"])) == {mover.pid}


@pytest.mark.bpf
def test_a_process_that_is_gone_at_once_has_its_cgroup(cgroup, box):
    folder, path = cgroup
    stream = started(box, "bpf", "-G", path, delay=0.5)
    box.run("sh", "-c", f"echo 0 >{folder}/cgroup.procs; exec shortlived")
    assert until_row(stream, command="shortlived")["exited"]


def test_only_the_chosen_cpus_count(box, engine):
    cpus = sorted(os.sched_getaffinity(0))
    if len(cpus) < 2:
        pytest.skip("needs two CPUs")
    here, there = (box.start("taskset", "-c", cpu, "spinner") for cpu in cpus[:2])
    wait_until(lambda: here.proc_status("Name") == there.proc_status("Name") == "spinner")
    stream = started(box, engine, "-C", cpus[0], pmu="clock")
    report = stream.until(lambda report: find_row(report, pid=here.pid))
    assert find_row(report, pid=here.pid)["metrics"]["ipc"] == pytest.approx(1, rel=0.1)
    assert there.pid not in pids_of(report)
    os.sched_setaffinity(here.host_pid, cpus[1:2])
    os.sched_setaffinity(there.host_pid, cpus[:1])
    stream.until(lambda report: pids_of(report) & {here.pid, there.pid} == {there.pid})


def test_idle_tasks_are_listed_on_request(box, engine):
    box.start("crowd", 3, 4).read_line()
    once = ("--engine", engine, "-n", 2, "-d", 0.1)
    assert not find_rows(box.reports(*once)[-1], command="crowd")
    processes = find_rows(box.reports(*once, "-i")[-1], command="crowd")
    threads = find_rows(box.reports(*once, "-i", "-H")[-1], command="crowd")
    assert len(processes) in (3, 4) and len(threads) == len(processes) + 3 * 3
    assert all(row["cpu_seconds"] == 0 for row in processes + threads)


@pytest.mark.parametrize("arguments, status, words", [
    (["-p", 99999], 1, "no process 99999"),
    (["-p", "90000-99999"], 1, "no process from"),
    (["-u", "no-such-user"], 2, "no user 'no-such-user'"),
    (["-G", "/no/such"], 1, "no cgroup '/no/such'"),
    (["-C", "0,9999"], 2, "no CPU 9999"),
])
def test_a_wrong_choice_gets_one_line(box, arguments, status, words):
    result = box.pmutop("-b", "-n", 1, *arguments, status=status)
    assert words in result.stderr and result.stderr.count("\n") == 1 and not result.output


def test_a_thread_given_as_a_process_names_its_process(box):
    spinner = box.start("spinner", 0, 2)
    wait_until(lambda: int(spinner.proc_status("Threads")) > 1)
    tid = max(map(int, box.run("ls", f"/proc/{spinner.pid}/task").stdout.split()))
    assert f"thread of process {spinner.pid}" in box.pmutop("-b", "-p", tid, status=1).stderr


def test_a_process_is_recognised_inside_a_time_namespace(box, engine):
    spinner = box.start("spinner")
    stream = started(box, engine, "-p", spinner.pid,
                     prefix=["unshare", "--time", "--boottime", 1000, "--fork"])
    for _ in range(3):
        assert len(stream.next_report()["rows"]) == 1
    spinner.kill()
    assert stream.wait().status == 0
