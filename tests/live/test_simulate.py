"""--simulate, on the real valgrind."""
import re
import shutil
import signal
from pathlib import Path

import pytest

from harness import find_row, find_rows, program, wait_until

pytestmark = pytest.mark.tools("valgrind")

# Makes no system call, and runs long enough for several periodic dumps.
STEADY = ("known", 0, 0, 0, 0, 0, 0, 1_000_000)
CALLGRIND_EVENTS = {
    "instructions": "Ir", "l1d_accesses": "Dr Dw", "l1d_misses": "D1mr D1mw",
    "cache_misses": "ILmr DLmr DLmw", "branches": "Bc Bi", "branch_misses": "Bcm Bim",
}


def simulate(box, *command, options=(), **settings):
    return box.total("--simulate", *options, "--", *command, **settings)


def counts(row):
    return {name: row["events"][name]["count"] for name in CALLGRIND_EVENTS}


def callgrind(box, *command):
    """The totals of one plain run with one dump."""
    box.run("valgrind", "--tool=callgrind", "--cache-sim=yes", "--branch-sim=yes",
            "--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64", "--trace-children=yes",
            "--callgrind-out-file=reference", *command)
    text = (box.dir / "reference").read_text()
    names, numbers = (re.search(f"^{key}: (.*)", text, re.M)[1].split()
                      for key in ("events", "totals"))
    totals = dict(zip(names, map(int, numbers)))
    return {name: sum(totals.get(event, 0) for event in events.split())
            for name, events in CALLGRIND_EVENTS.items()}


def test_totals_are_callgrinds_own(host):
    (row,) = simulate(host, *STEADY, options=["-d", 0.1])["rows"]
    assert counts(row) == callgrind(host, *STEADY)
    assert row["command"] == "known"


@pytest.mark.parametrize("lesson, fast, slow, rounds, metric", [
    ("order", "rows", "columns", 1, "l1d_miss_percent"),
    ("chase", "array", "list", 1, "l1d_miss_percent"),
    ("branches", "sorted", "unsorted", 8, "branch_miss_percent"),
])
def test_a_pair_differs_threefold_in_what_it_teaches(host, lesson, fast, slow, rounds, metric):
    def measure(variant):
        (row,) = simulate(host, "pmutop-lesson", "-r", rounds, lesson, variant)["rows"]
        return row

    good, bad = measure(fast), measure(slow)
    assert bad["metrics"][metric] > 3 * good["metrics"][metric] > 0
    # Only the printing of the time, which varies, may differ between two runs.
    reference = callgrind(host, "pmutop-lesson", "-r", rounds, lesson, slow)
    assert counts(bad) == pytest.approx(reference, abs=2000)


def test_what_is_not_simulated_is_missing(host):
    report = simulate(host, "true", options=["-s", "overview"], user=True)
    (row,) = report["rows"]
    assert report["simulated"] and report["engine"] == "simulate" and report["level"] == "user"
    assert row["events"]["cycles"] == {"missing": "unsupported"}
    assert row["missing"]["ipc"] == row["missing"]["cpu_percent"] == "unsupported"
    assert row["cpu_seconds"] is None
    assert row["metrics"]["branch_miss_percent"] > 0


@pytest.mark.parametrize("format", ["text", "csv", "json", "prometheus"])
def test_every_format_says_simulated_and_names_the_caches(host, format):
    shown = host.pmutop("--simulate", "--total", "--format", format, "--", "true").stdout
    assert "simulated" in shown.lower() and "last level 8 MiB" in shown


def test_functions_of_all_threads_share_the_instructions(host):
    (row,) = simulate(host, "spinner", 0.4, 2, options=["--symbols", 2])["rows"]
    first, second = row["symbols"]
    assert (first["name"], first["module"]) == ("three_quarters", "spinner")
    assert second["name"] == "one_quarter"
    assert first["percent"] / second["percent"] == pytest.approx(3, rel=0.001)


def test_functions_can_be_ranked_by_their_misses(host):
    def hottest(event):
        options = ["--symbols", 1, "--sample-event", event]
        report = simulate(host, "pmutop-lesson", "-r", 2, "branches", "unsorted", options=options)
        return report["rows"][0]["symbols"][0]["name"]

    assert hottest("instructions") == "shuffled_values"
    assert hottest("branch-misses") == "sum_large_values"


def test_work_before_a_fork_or_an_exec_is_counted_once(host):
    def instructions(ending):
        loop = "i=0; while [ $i -lt 400 ]; do i=$((i + 1)); done; "
        rows = simulate(host, "sh", "-c", loop + ending)["rows"]
        return sum(row["events"]["instructions"]["count"] for row in rows)

    alone = instructions(":")
    for ending in ("(:); (:)", "/bin/true; :", "exec /bin/true"):
        assert instructions(ending) == pytest.approx(alone, rel=0.1)


def test_children_are_named_by_their_own_programs(host):
    odd = host.dir / "a b" / "c d"
    odd.parent.mkdir()
    shutil.copy(shutil.which("true"), odd)
    report = simulate(host, "sh", "-c", 'spawner 2 1; "$0" word; :', odd)
    names = sorted(row["command"] for row in report["rows"])
    assert names == ["c d", "sh", "shortlived", "shortlived", "spawner"]
    for row in find_rows(report, command="shortlived"):
        assert row["exited"]
    instructions = [row["events"]["instructions"]["count"] for row in report["rows"]]
    assert instructions == sorted(instructions, reverse=True)


def test_a_sleeping_command_is_listed_with_no_false_cpu_time(host):
    pmutop = host.stream("--simulate", "--idle", "--", "sleep", 999)
    (row,) = pmutop.until(lambda report: report["rows"])["rows"]
    assert row["command"] == "sleep" and row["missing"]["cpu_percent"] == "unsupported"
    pmutop.stop(signal.SIGTERM)


def test_the_command_keeps_its_streams_and_status(host):
    host.write(".valgrindrc", "--no-such-option\n")
    result = host.pmutop("--simulate", "-o", "report", "--", "sh", "-c",
                         "read line; echo $line; echo err >&2; exit 7", input="in\n", status=7)
    assert (result.stdout, result.stderr) == ("in\n", "err\n")


def test_dumps_go_as_they_come_and_their_directory_at_the_end(host):
    temporary = host.dir / "100%p"
    temporary.mkdir()
    pmutop = host.stream("--simulate", "--", "spinner", env={"TMPDIR": temporary})
    for _ in range(3):
        row = find_row(pmutop.until(lambda report: report["rows"]), command="spinner")
    (spool,) = temporary.iterdir()
    assert spool.stat().st_mode & 0o777 == 0o700
    wait_until(lambda: [file.name for file in spool.iterdir()] == [str(row["pid"])])
    pmutop.stop(signal.SIGTERM)
    assert not list(temporary.iterdir())
    assert not Path(f"/proc/{row['pid']}").exists()


def test_kill_9_leaves_no_dumps_and_no_process(box):
    (temporary := box.dir / "temporary").mkdir()
    pmutop = box.stream("--simulate", "--", "spinner", env={"TMPDIR": temporary})
    pmutop.until(lambda report: report["rows"])
    assert pmutop.stop(signal.SIGKILL).status == -signal.SIGKILL
    wait_until(lambda: not list(temporary.iterdir()), "the directory to go")
    wait_until(lambda: box.run("pgrep", "callgrind|sweeper", status=None).status == 1)


def test_a_killed_process_ends_and_the_gap_is_told(box):
    pmutop = box.stream("--simulate", "--", "spinner", asan=True)
    row = pmutop.until(lambda report: report["rows"])["rows"][0]
    box.run("sh", "-c", f"kill -KILL {row['pid']}")
    last = pmutop.wait()
    assert last.status in (-signal.SIGKILL, 128 + signal.SIGKILL)
    assert sum(report["uncounted_tasks"] for report in last.reports) == 1


@pytest.mark.parametrize("arguments, status, message", [
    (["--", "no-such-program"], 127, "no-such-program"),
    (["--", "/etc/passwd"], 126, "/etc/passwd"),
    (["--level", "kernel", "--", "true"], 2, "only user code"),
    (["--symbols", 1, "--sample-event", "cycles", "--", "true"], 2, "no event 'cycles'"),
])
def test_a_wrong_request_gets_one_clear_line(host, arguments, status, message):
    result = host.pmutop("--simulate", *arguments, status=status)
    assert message in result.stderr and result.stderr.count("\n") == 1
    assert "valgrind" not in result.stderr


def test_with_no_valgrind_it_says_what_to_install(host):
    result = host.run(program("pmutop"), "--simulate", "--", "/bin/true",
                      env={"PATH": host.dir}, status=1)
    assert "apt install valgrind" in result.stderr


def test_the_screen_shows_both_variants_and_switches_set(host):
    terminal = host.screen("--simulate", "--", "pmutop-lesson", "order",
                           user=True, asan=True, columns=160)
    terminal.wait_for(lambda t: "sum_by_rows" in t.line_with(" rows ")
                      and "sum_by_columns" in t.line_with(" columns "))
    assert "SIMULATED" in terminal.text and "8 MiB" in terminal.text
    terminal.send("e")
    terminal.wait_for(lambda t: "not simulated" in t.line_with(" tlb "))
    terminal.send("b", "Enter")
    terminal.wait_for(lambda t: "set branch" in t.text and "sum_by_columns" in t.text)
    terminal.quit()


def test_the_screen_leads_with_what_is_simulated(host):
    terminal = host.screen("--simulate", "-s", "overview", "-d", 0.2, "--", "spinner")
    terminal.wait_for(lambda t: "INSN/s▼" in t.text and "three_quarters" in t.text)
    assert "CPU%" not in terminal.text
    terminal.send("x")
    terminal.wait_for("INSN/s is ")
    terminal.send("Right")
    terminal.wait_for("missing here: unsupported. The simulator")
    terminal.send("Esc")
    terminal.wait_for("HOT FUNCTION")
    terminal.send("2")
    terminal.wait_for("no figures by CPU")
    terminal.send("3")
    terminal.wait_for("three_quarters")
    terminal.send("5")
    terminal.wait_for("A simulation has only the events")
    terminal.quit()
