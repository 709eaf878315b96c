"""The engine that needs no privilege."""
import os
import signal
from pathlib import Path

import pytest

from harness import find_row, find_rows, wait_until
from harness.box import ordinary_user
from harness.puppet import Puppet

TASK = ("--engine", "task")
KNOWN = ("known", 100, 250, 40, 10, 50, 2)


def cpu_seconds(process):
    with open(f"/proc/{process.host_pid}/schedstat") as file:
        return int(file.read().split()[0]) / 1e9


def has_events(process):
    """Whether it is waiting for its first refresh, with a perf event open."""
    links = Path(f"/proc/{process.host_pid}/fd").iterdir()
    return "poll" in Path(f"/proc/{process.host_pid}/wchan").read_text() and any(
        "perf_event" in os.path.realpath(link) for link in links)


def start_busy(box, *command, **options):
    process = box.start(*command, **options)
    wait_until(lambda: cpu_seconds(process) > 0.02, "the workload to run")
    return process


def sum_until(stream, enough, value, **fields):
    """Adds up `value(row)` over the matching rows of the coming reports until it is `enough`."""
    values = []

    def reached(report):
        values.extend(value(row) or 0 for row in find_rows(report, **fields))
        return sum(values) >= enough

    stream.until(reached)
    return sum(values)


@pytest.mark.exact
@pytest.mark.parametrize("named", [False, True])
def test_the_first_interval_has_ipc(box, named):
    crowd = box.start("crowd", 200, 4)
    crowd.read_line()
    known = start_busy(box, *KNOWN)
    (report,) = box.reports(*TASK, "-n", 1, "-d", 0.5, *["-p", known.pid] * named, pmu="exact")
    row = find_row(report, pid=known.pid)
    assert row["metrics"]["ipc"] == pytest.approx(2.5, rel=0.05)
    assert row["events"]["cycles"]["coverage"] == 1
    assert not row["missing"]


def test_a_task_that_wakes_is_not_counted_at_first_and_never_zero(box):
    stream = box.stream(*TASK, pmu="clock")
    stream.next_report()
    spinner = box.start("spinner")
    first = stream.until(lambda report: find_row(report, pid=spinner.pid))
    row = find_row(first, pid=spinner.pid)
    assert row["events"]["cycles"] == {"missing": "not-counted"}
    assert row["cpu_seconds"] > 0 and first["uncounted_tasks"] >= 1
    stream.until(lambda report: (find_row(report, pid=spinner.pid) or row)["metrics"]["ipc"])


@pytest.mark.user_events
def test_another_users_task_is_denied_but_timed(box):
    theirs, ours = start_busy(box, "spinner"), start_busy(box, "spinner", user=True)
    report = box.stream(user=True, pmu="clock").until(
        lambda report: find_row(report, pid=theirs.pid) and find_row(report, pid=ours.pid))
    assert (report["engine"], report["scope"]) == ("task", "own tasks")
    assert find_row(report, pid=ours.pid)["metrics"]["ipc"] == pytest.approx(1, rel=0.1)
    assert find_row(report, pid=theirs.pid)["missing"]["ipc"] == "denied"
    assert find_row(report, pid=theirs.pid)["cpu_seconds"] > 0
    assert any("CAP_PERFMON" in notice for notice in report["notices"])


def test_faults_and_switches_are_exact(box, user):
    puppet = Puppet(box, user=user)
    puppet.do("touch", 1)
    stream = box.stream(*TASK, "-p", puppet.pid, user=user)
    assert find_row(stream.next_report(), pid=puppet.pid)["cpu_seconds"] == 0
    puppet.do("touch", 5000)
    assert sum_until(stream, 5000, lambda row: row["faults"], pid=puppet.pid) == 5000
    for _ in range(10):
        wait_until(lambda: puppet.process.proc_status("State").startswith("S"))
        puppet.do("name", "puppet")
    assert sum_until(stream, 10, lambda row: row["switches"], pid=puppet.pid) < 100


def test_threads_that_exit_between_refreshes_stay_in_their_process(box):
    puppet = Puppet(box)
    stream = box.stream(*TASK, "-p", puppet.pid, pmu="clock")
    stream.next_report()
    puppet.do("threads", 200)
    puppet.process.popen.stdin.close()
    rows = [find_row(report, pid=puppet.pid) for report in stream.wait().reports]
    assert sum(row["faults"] or 0 for row in rows) == pytest.approx(200 * 100, rel=0.02)
    assert 0.2 <= sum(row["cpu_seconds"] or 0 for row in rows)


def test_each_thread_has_its_own_events(box):
    spinner = box.start("spinner", 0, 3)
    report = box.stream(*TASK, "-H", "-p", spinner.pid, pmu="clock").until(
        lambda report: sum(bool(row["metrics"]["ipc"]) for row in report["rows"]) >= 3)
    assert len({row["tid"] for row in report["rows"]}) == len(report["rows"])


def test_rows_add_up_to_the_cpus(box):
    box.start("spawner", 0, 100)
    stream = box.stream(*TASK, pmu="clock")
    row = find_row(stream.until(lambda report: find_row(report, command="[unaccounted]")),
                   command="[unaccounted]")
    assert row["events"]["cycles"]["count"] > 0
    (report,) = box.reports(*TASK, "-n", 1, "-d", 0.2, "--by", "cpu", pmu="clock")
    assert len(report["rows"]) == os.cpu_count()
    assert all(row["events"]["cycles"]["count"] > 0 for row in report["rows"])


@pytest.mark.user_events
def test_cpus_have_their_time_where_their_events_are_denied(box):
    start_busy(box, "spinner")
    (report,) = box.reports("-n", 1, "-d", 0.2, "--by", "cpu", pmu="clock", user=True)
    assert sum(row["cpu_seconds"] for row in report["rows"]) > 0
    assert all(row["metrics"]["ipc"] or row["missing"]["ipc"] == "denied"
               for row in report["rows"])


def test_descriptors_follow_what_ran(box):
    box.start("crowd", 200, 4).read_line()
    start_busy(box, "spinner")
    stream = box.stream(*TASK, pmu="clock")
    stream.next_report()
    assert len(os.listdir(f"/proc/{stream.host_pid}/fd")) < 100 + os.cpu_count() * 6


@pytest.mark.exact
def test_a_commands_events_are_exact_with_its_descendants(box):
    known = " ".join(map(str, KNOWN))
    script = f"{known} 300 & {known} 300; (({known} 400; echo) &) | cat; wait"
    for by in ("process", "thread"):
        report = box.total(*TASK, "-d", 0.05, "--by", by, "--", "sh", "-c", script, pmu="exact")
        counts = [row["events"]["instructions"].get("count", 0) for row in report["rows"]]
        assert sum(counts) == 250 * 1000
        assert by == "thread" or len(counts) == 1


@pytest.mark.tools("perf")
def test_a_commands_faults_agree_with_perf_stat(box, user):
    command = ("sh", "-c", "spawner 20 1000 & faulter 40; spawner 20 1000; wait")
    perf = box.run("perf", "stat", "-x,", "-e", "page-faults", *command)
    (row,) = box.total(*TASK, "-d", 0.05, "--", *command, user=user)["rows"]
    assert row["faults"] == pytest.approx(int(perf.stderr.split(",")[0]), rel=0.01)
    assert row["switches"] >= 40
    assert (row["command"], row["exited"]) == ("sh", True)


@pytest.mark.parametrize("pmu", [None, "clock"])
def test_children_that_nobody_waits_for_keep_their_time(box, user, pmu):
    script = "$SIG{CHLD} = 'IGNORE'; for (1..5) { fork or exec 'spinner', 0.1; wait }"
    report = box.total(*TASK, "-d", 60, "--", "perl", "-e", script, user=user, pmu=pmu)
    (row,) = report["rows"]
    assert row["cpu_seconds"] == pytest.approx(0.5, rel=0.2)
    assert row["faults"] is None and row["missing"]["faults"] == "not-counted"
    assert any("nothing waited" in notice for notice in report["notices"])


def test_children_that_come_and_go_between_readings_are_counted_once(box):
    script = "for i in 1 2 3 4; do for j in 1 2 3 4; do spinner 0.04; done & done; wait"
    report = box.total(*TASK, "-d", 0.01, "--", "sh", "-c", script)
    assert report["rows"][0]["cpu_seconds"] == pytest.approx(0.64, rel=0.15)
    assert not any("nothing waited" in notice for notice in report["notices"])


def test_a_commands_time_is_exact_and_its_threads_have_rows(box):
    report = box.total(*TASK, "-d", 0.05, "-H", "--", "spinner", 0.2, 3, pmu="clock")
    assert sum(row["cpu_seconds"] for row in report["rows"]) == pytest.approx(0.6, rel=0.1)
    assert sum(bool(row["metrics"]["ipc"]) for row in find_rows(report, thread="spinner")) >= 3
    for row in find_rows(report, thread="spinner"):
        cycles = row["events"]["cycles"]
        assert cycles["coverage"] < 1
        assert cycles["count"] / cycles["coverage"] == pytest.approx(
            row["cpu_seconds"] * 1e9, rel=0.2)


@pytest.mark.parametrize("launched", [False, True])
def test_events_are_opened_again_when_the_level_changes(box, launched):
    if not launched:
        box.start("spinner")
    command = ["--", "sh", "-c", "spinner & wait"] * launched
    terminal = box.screen(*TASK, "-d", 0.1, *command, pmu="clock", asan=True)
    for level in ("user+kernel", "user only", "kernel only"):
        terminal.wait_for(lambda t: level in t.text and any(
            "1.00" in line and line.split()[0].isdigit() for line in t.lines))
        terminal.send("l")
    terminal.send("q")
    terminal.wait_exit()
    assert "Sanitizer" not in terminal.text


@pytest.mark.root
@pytest.mark.parametrize("script", [
    "exec ./unreadable 0.3", "for i in $(seq 20); do ./unreadable 0.01; done"])
def test_a_program_that_the_kernel_will_not_count_is_not_shown_as_counted(box, script):
    box.run("sh", "-c", 'install -m 711 "$(which spinner)" unreadable')
    report = box.total("-d", 60, "--", "sh", "-c", script, user=True, pmu="clock")
    (row,) = report["rows"]
    assert row["cpu_seconds"] > 0.15
    assert row["events"]["cycles"] == {"missing": "denied"}
    assert any("unreadable program" in notice for notice in report["notices"])


@pytest.mark.root
def test_what_was_counted_before_such_a_program_is_not_scaled_over_it(box):
    box.run("sh", "-c", 'install -m 711 "$(which spinner)" unreadable')
    (row,) = box.total("-d", 0.2, "--", "sh", "-c", "faulter 100; exec ./unreadable 0.6",
                       user=True, pmu="clock")["rows"]
    misses = row["events"]["cache-misses"]
    assert misses == {"missing": "denied"} or (
        misses["count"] == pytest.approx(100000, rel=0.01) and misses["coverage"] < 0.9)


def test_a_slow_exit_is_not_taken_for_such_a_program(box):
    hoard = "x = b'x' * (1 << 30); import os; os._exit(0)"
    report = box.total(*TASK, "-d", 0.04, "--", "python3", "-c", hoard, pmu="clock")
    assert report["rows"][0]["events"]["cycles"]["coverage"] == 1
    assert not report["notices"]


@pytest.mark.user_events
def test_a_childs_last_interval_is_not_counted_again_for_its_parent(box):
    stream = box.stream(*TASK, delay=0.5, user=True, pmu="clock")
    stream.next_report()
    box.start("sh", "-c", "spinner 0.9; sleep 1000; :", user=True)
    rows = []
    stream.until(lambda report: rows.extend(report["rows"]) or find_row(report, command="sleep"))
    rows += stream.next_report()["rows"]
    assert sum(row["cpu_seconds"] or 0 for row in rows
               if row["command"] in ("spinner", "[sh children]")) == pytest.approx(0.9, abs=0.1)


@pytest.mark.user_events
def test_a_choice_of_tasks_keeps_their_brief_children(box):
    stream = box.stream(*TASK, "-u", ordinary_user().pw_name, user=True)
    box.start("spawner", 0, 1000, user=True)
    report = stream.until(lambda report: find_row(report, command="[spawner children]"))
    assert find_row(report, command="[spawner children]")["faults"] > 1000


def test_a_total_has_the_time_of_threads_that_no_refresh_saw(box):
    puppet = Puppet(box)
    pmutop = box.start("pmutop", *TASK, "--total", "-d", 2, "--format", "json", "-p", puppet.pid)
    wait_until(lambda: has_events(pmutop), "the events to open")
    puppet.do("threads", 200)
    pmutop.signal(signal.SIGSTOP)  # so that it finds no zombie to read
    puppet.process.kill()
    pmutop.signal(signal.SIGCONT)
    (report,) = pmutop.wait().reports
    assert report["rows"][0]["cpu_seconds"] > 0.15


def test_a_total_keeps_the_last_moments_of_a_process(box):
    puppet = Puppet(box)
    pmutop = box.start("pmutop", *TASK, "--total", "--format", "json", "-p", puppet.pid)
    wait_until(lambda: has_events(pmutop), "the events to open")
    puppet.do("touch", 100000)
    used = cpu_seconds(puppet.process)
    puppet.process.kill()
    (report,) = pmutop.wait().reports
    assert report["rows"][0]["cpu_seconds"] >= 0.8 * used
