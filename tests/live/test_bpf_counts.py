"""What the bpf engine counts, against known workloads, perf stat and the kernel's own figures."""
import os
import re
from pathlib import Path

import pytest
from pytest import approx

from harness import find_row, find_rows, wait_until
from harness.puppet import Puppet

pytestmark = pytest.mark.bpf
BUILT_IN = ["cpu_seconds", "wait_seconds", "faults", "major_faults", "switches", "preemptions",
            "migrations"]


def perf_faults(box, *command):
    result = box.run("perf", "stat", "-x,", "-e", "page-faults", "--", *command)
    return int(result.stderr.splitlines()[-1].split(",")[0])


def started(box, *arguments, **options):
    stream = box.stream("--engine", "bpf", *arguments, **options)
    stream.next_report()
    return stream


def rows_until_exit(stream, pid):
    rows = []
    stream.until(lambda report: rows.extend(report["rows"])
                 or find_row(report, pid=pid, exited=True))
    return rows


@pytest.mark.exact
def test_known_ratios(box, engine):
    known = box.start("known", 4, 10, 4, 1, 25, 1)
    report = box.stream("--engine", engine, pmu="exact").until(lambda report: any(
        row["events"]["cycles"].get("count", 0) > 2000
        for row in find_rows(report, pid=known.pid)))
    metrics = find_row(report, pid=known.pid)["metrics"]
    assert report["engine"] == engine
    assert metrics["ipc"] == approx(2.5, rel=0.01)
    assert metrics["cache_miss_percent"] == approx(25, rel=0.01)
    assert metrics["branch_miss_percent"] == approx(4, rel=0.01)


@pytest.mark.exact
def test_a_commands_events_are_exact_amid_many_switches(box):
    box.start("pingpong")
    report = box.total("--engine", "bpf", "-d", 0.05, "--", "known", 100, 250, 40, 0, 50, 2, 2000,
                       pmu="exact")
    (row,) = report["rows"]
    assert {name: row["events"][name] for name in ("cycles", "instructions", "cache-misses")} == {
        "cycles": {"count": 200000, "coverage": 1},
        "instructions": {"count": 500000, "coverage": 1},
        "cache-misses": {"count": 0, "coverage": 1}}


@pytest.mark.tools("perf")
def test_every_short_process_is_counted_under_its_own_name(box):
    stream = started(box)
    spawner = box.start("spawner", 200, 1000)
    rows = rows_until_exit(stream, spawner.pid)
    children = [row for row in rows if row.get("ppid") == spawner.pid]
    last_names = {row["pid"]: (row["command"], row["exited"]) for row in children}
    assert list(last_names.values()) == [("shortlived", True)] * 200
    expected = perf_faults(box, "spawner", 200, 1000)
    assert sum(row["faults"] for row in children) == approx(expected, rel=0.02)


@pytest.mark.tools("perf")
def test_a_parallel_command_agrees_with_perf_stat(box):
    job = ("sh", "-c", "for i in 1 2 3 4; do spawner 20 500 & done; wait")
    (row,) = box.total("--engine", "bpf", "--by", "system", "-e", "page-faults", "--", *job)["rows"]
    expected = perf_faults(box, *job)
    assert row["faults"] == approx(expected, rel=0.01)
    assert row["events"]["page-faults"]["count"] == approx(expected, rel=0.01)


@pytest.mark.exact
def test_a_command_is_counted_from_its_exec(box):
    """The search along PATH fails several times before the one exec that works."""
    calls = "syscalls:sys_enter_execve"
    script = "mountpoint -q /sys/kernel/tracing || mount -t tracefs none /sys/kernel/tracing"
    box.run("sh", "-c", script)
    (row,) = box.total("--engine", "bpf", "-e", calls, "--", "env", "/bin/true")["rows"]
    assert row["events"][calls]["count"] == 1


def test_orphans_of_short_lived_parents_stay_in_the_command(box):
    box.start("faulter")
    script = "( ( (sleep 0.1; shortlived 5000; echo >done) & ) & ); read line <done"
    os.mkfifo(box.dir / "done")
    report = box.total("--engine", "bpf", "-d", 0.05, "--", "sh", "-c", script)
    assert {row["command"] for row in report["rows"]} == {"sh", "sleep", "shortlived"}
    assert find_row(report, command="shortlived")["faults"] == approx(5050, abs=50)


def test_rows_add_up_to_the_cpus(box):
    box.start("spawner", 0, 100)
    box.start("pingpong")
    box.pmutop("--engine", "bpf", "-b", "-n", 3, "-d", 0.1, "--symbols", 0, "--record", "run",
               "-e", "page-faults")
    by_thread, by_cpu = (box.reports("--replay", "run", "--by", by) for by in ("thread", "cpu"))
    assert len(by_thread) == 3
    for threads, cpus in zip(by_thread, by_cpu):
        def sums(report):
            faults = sum(row["events"]["page-faults"].get("count", 0) for row in report["rows"])
            return [faults, *(sum(row[name] for row in report["rows"]) for name in BUILT_IN)]
        assert sums(threads) == approx(sums(cpus), abs=1e-4)
        assert find_row(threads, command="pingpong")
        for row in threads["rows"] + cpus["rows"]:
            if row["user_seconds"] is not None:
                split = row["user_seconds"] + row["kernel_seconds"]
                assert split == approx(row["cpu_seconds"], abs=1e-8)


def test_built_in_quantities_are_the_kernels_own(box):
    """Two tasks share one CPU and are moved about, so each waits and migrates between turns."""
    cpus = sorted(os.sched_getaffinity(0))
    stream = started(box, delay=0.05)
    rival, puppet = box.start("spinner"), Puppet(box)
    for turn in range(10):
        for pid in rival.host_pid, puppet.process.host_pid:
            os.sched_setaffinity(pid, [cpus[turn % len(cpus)]])
        puppet.do("touch", 3000)
    wait_until(lambda: puppet.process.proc_status("State").startswith("S"))
    proc = Path(f"/proc/{puppet.process.host_pid}")
    waited = int((proc / "schedstat").read_text().split()[1]) / 1e9
    faults = int((proc / "stat").read_text().split()[9])
    figures = dict(re.findall(r"(\S+) +: +(\d+)\n", (proc / "sched").read_text()))
    marker = box.start("true")
    rows = [row for row in rows_until_exit(stream, marker.pid) if row["pid"] == puppet.pid]
    rows += find_rows(stream.next_report(), pid=puppet.pid)
    counted = {name: sum(row[name] for row in rows) for name in BUILT_IN}
    assert counted["faults"] == faults
    assert counted["switches"] == int(figures["nr_switches"])
    assert counted["preemptions"] == int(figures["nr_involuntary_switches"])
    assert counted["migrations"] == approx(int(figures["se.nr_migrations"]), abs=1)
    assert counted["wait_seconds"] == approx(waited, rel=0.01, abs=1e-4)


def test_brief_threads_have_rows_and_their_process_lives_on(box):
    puppet = Puppet(box)
    stream = started(box, "-H", "-p", puppet.pid)
    puppet.do("threads", 20)
    rows = []
    stream.until(lambda report: rows.extend(find_rows(report, exited=True)) or len(rows) >= 20)
    assert len({row["tid"] for row in rows} - {puppet.pid}) == 20
    assert not find_row(stream.next_report(), tid=puppet.pid)["exited"]


def test_the_owner_is_the_effective_user(box):
    stream = started(box)
    puppet = Puppet(box)
    puppet.do("uid", 65534)
    puppet.process.kill()
    assert [row["user"] for row in rows_until_exit(stream, puppet.pid)
            if row["pid"] == puppet.pid][-1] == "nobody"


def test_a_command_that_is_gone_at_once_has_its_cgroup(box):
    brief, lasting = (box.total("--engine", "bpf", "-d", 0.1, "--", "sleep", seconds)["rows"][0]
                      for seconds in (0, 0.3))
    assert brief["cgroup"] == lasting["cgroup"]


def test_a_monitor_rations_its_reads_in_a_storm_of_switches(box):
    events = ",".join(f"{name}{level}" for name in ("cycles", "instructions", "branches")
                      for level in ("", ":u", ":k", ":uk"))
    pingpong = box.start("pingpong")
    report = started(box, "-e", events, pmu="clock", delay=0.5).until(
        lambda report: any("part of the time" in notice for notice in report["notices"])
        and "count" in find_row(report, pid=pingpong.pid)["events"]["cycles"])
    row = find_row(report, pid=pingpong.pid)
    assert row["events"]["cycles"]["coverage"] < 0.9
    assert row["events"]["cycles"]["count"] == approx(row["cpu_seconds"] * 1e9, rel=0.05)


def test_switching_set_loses_nothing_and_counts_nothing_twice(box):
    """The delay is so long that the switches end all intervals but those that follow them."""
    puppet = Puppet(box)
    terminal = box.screen("--engine", "bpf", "-d", 600, "-p", puppet.pid, "--children",
                          "--record", "run", pmu="clock")
    terminal.wait_for("set overview")
    terminal.wait_for("puppet")
    stat = Path(f"/proc/{puppet.process.host_pid}/stat")
    before, children = int(stat.read_text().split()[9]), set()
    for name in "software", "overview", "software":
        puppet.do("touch", 5000)
        children.add(child := puppet.do("spawn", "spinner"))
        puppet.do("kill", child)
        terminal.send("e")
        terminal.wait_for(re.compile(rf"│\W+{name} "))
        for _ in range(100):  # these go on during the switch
            puppet.tell("touch", 500)
        terminal.send(name[0], "Enter")
        for _ in range(100):
            puppet.process.read_line()
        terminal.wait_for(lambda t: f"set {name}" in t.lines[0])
    wait_until(lambda: puppet.process.proc_status("State").startswith("S"))
    faults = int(stat.read_text().split()[9]) - before
    terminal.send("e")
    terminal.wait_for(re.compile(r"│\W+overview "))
    terminal.send("o", "Enter")
    terminal.wait_for(lambda t: "set overview" in t.lines[0])
    terminal.quit()
    rows = [row for report in box.reports("--replay", "run") for row in report["rows"]]
    assert {row["pid"] for row in rows if row["exited"]} == children
    counted = sum(row["faults"] for row in rows if row["pid"] == puppet.pid)
    assert counted == approx(faults, rel=0.01)
