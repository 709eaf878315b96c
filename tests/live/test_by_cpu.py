"""--by cpu for chosen tasks shows what those tasks did on each CPU, and nothing else."""
import os

import pytest

from harness import find_row, ordinary_user
from harness.puppet import Puppet

CPUS = sorted(os.sched_getaffinity(0))
FIRST, LAST = CPUS[0], CPUS[-1]
pytestmark = pytest.mark.skipif(FIRST == LAST, reason="needs two CPUs")


def pinned(cpu, command):
    return f"taskset -c {cpu} {command}"


@pytest.mark.exact
def test_a_commands_events_are_divided_exactly(box, engine):
    box.start("known", 100, 250, 40, 10, 50, 2)
    script = "; ".join(pinned(cpu, f"known 100 250 40 10 50 2 {rounds}")
                       for cpu, rounds in ((FIRST, 100), (LAST, 300)))
    report = box.total("--engine", engine, "--by", "cpu", "-d", 0.05, "--", "sh", "-c", script,
                       pmu="exact")
    counts = [find_row(report, cpu=cpu)["events"]["instructions"]["count"] for cpu in (FIRST, LAST)]
    assert counts == [pytest.approx(25000, rel=0.01), pytest.approx(75000, rel=0.01)]


@pytest.mark.user_events
def test_a_user_gets_a_commands_time_and_functions_by_cpu(box):
    script = f"{pinned(FIRST, 'spinner 0.1')}; {pinned(LAST, 'spinner 0.3')}"
    report = box.total("--by", "cpu", "--symbols", 1, "--", "sh", "-c", script, user=True)
    first, last = (find_row(report, cpu=cpu) for cpu in (FIRST, LAST))
    assert [first["cpu_seconds"], last["cpu_seconds"]] == pytest.approx([0.1, 0.3], abs=0.05)
    assert last["symbols"][0]["name"] == "three_quarters"


@pytest.mark.user_events
@pytest.mark.parametrize("option", ["-p", "-u"])
def test_a_user_follows_a_process_from_cpu_to_cpu(box, option):
    spinner = box.start(*pinned(FIRST, "spinner").split(), user=True)
    choice = spinner.pid if option == "-p" else ordinary_user().pw_name
    stream = box.stream("--by", "cpu", option, choice, user=True, pmu="clock")

    def is_only_on(cpu, report):
        cycles = {row["cpu"]: row["events"]["cycles"].get("count", 0) for row in report["rows"]}
        return cycles[cpu] > 0.9 * sum(cycles.values()) > 1e7

    stream.until(lambda report: is_only_on(FIRST, report))
    box.run("taskset", "-apc", LAST, spinner.pid)
    row = find_row(stream.until(lambda report: is_only_on(LAST, report)), cpu=LAST)
    assert row["events"]["cycles"]["count"] == pytest.approx(row["cpu_seconds"] * 1e9, rel=0.2)


def test_with_no_events_a_command_is_refused_before_it_runs(box):
    result = box.pmutop("--engine", "task", "--by", "cpu", "--", "touch", "ran", status=1,
                        prefix=["noperf", "EPERM"])
    assert "need perf events" in result.stderr and not (box.dir / "ran").exists()


def test_whole_cpus_in_a_commands_recording_are_not_called_the_commands(box, engine):
    box.pmutop("--engine", engine, "--record", "run", "--", "true")
    scopes = [box.total("--replay", "run", "--by", by)["scope"] for by in ("process", "cpu")]
    assert scopes == ["command and children", "all tasks"]


def test_a_process_that_moves_has_its_own_work_on_each_cpu(box, engine):
    """A rival works on both CPUs, and none of that may show."""
    box.start("faulter", 0)
    puppet = Puppet(box, "taskset", "-c", FIRST)
    stream = box.stream("--engine", engine, "--by", "cpu", "-p", puppet.pid, "-e", "page-faults")
    reports = [stream.next_report()]
    for cpu, pages in (FIRST, 1000), (LAST, 3000), (FIRST, 500):
        os.sched_setaffinity(puppet.process.host_pid, [cpu])
        puppet.do("touch", pages)
    puppet.process.kill()
    reports += stream.wait().reports
    counts = {cpu: sum(find_row(report, cpu=cpu)["events"]["page-faults"].get("count", 0)
                       for report in reports) for cpu in CPUS}
    expected = dict.fromkeys(CPUS, 0) | {FIRST: 1500, LAST: 3000}
    assert counts == pytest.approx(expected, abs=20)
