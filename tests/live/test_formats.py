"""The batch formats, over a scripted recording so that every number is known, and live."""
import csv
import io
import os
import re
import signal
import subprocess

import pytest

from harness import ROOT, find_row, ordinary_user
from harness.process import parse_report

GROUPINGS = ["process", "thread", "command", "user", "cgroup", "cpu", "core", "socket", "node",
             "system"]
FORMATS = ["text", "csv", "json", "folded", "prometheus"]
HOSTILE = '="a;b,\\??[31m\ufffd山'


@pytest.fixture
def replay(host):
    """Runs pmutop on the first interval of the recording that tests/support/story.c scripts."""
    host.write("story", (ROOT / "tests/data/version1.recording").read_bytes())

    def run(form, *arguments, **options):
        return host.pmutop("--replay", "story", "-n", 1, "--format", form, *arguments, **options)
    return run


def csv_rows(result):
    assert result.stdout.count("\n") == result.stdout.count("\r\n")
    rows = list(csv.DictReader(io.StringIO(result.stdout, newline=""), strict=True))
    assert all(None not in row and None not in row.values() for row in rows)
    return rows


def text_rows(result):
    lines = [line for line in result.stdout.splitlines()[1:] if not line.startswith("note:")]
    return lines[1:]


def assert_formats_agree(replay, *arguments):
    """Returns the JSON rows."""
    (report,) = replay("json", *arguments).reports
    table, lines = csv_rows(replay("csv", *arguments)), text_rows(replay("text", *arguments))
    assert len(report["rows"]) == len(table) == len(lines) > 0
    for row, cells, line in zip(report["rows"], table, lines):
        ipc = row["metrics"]["ipc"]
        if ipc is None:
            assert cells["ipc"] == row["missing"]["ipc"] and cells["ipc"] in line.split()
        else:
            assert float(cells["ipc"]) == ipc and f"{ipc:.2f}" in line.split()
        cycles = row["events"]["cycles"]
        assert cells["cycles.count"] == str(cycles.get("count", cycles.get("missing")))
    return report["rows"]


@pytest.mark.parametrize("by", GROUPINGS)
def test_every_grouping_has_its_key_and_adds_up(replay, by):
    rows = assert_formats_agree(replay, "--by", by)
    key = {"process": "pid", "thread": "tid", "system": "tasks"}.get(by, by)
    assert len({row[key] for row in rows}) == len(rows)
    assert sum(row["cpu_seconds"] or 0 for row in rows) == pytest.approx(1.665)
    stacks = replay("folded", "--by", by).stdout.splitlines()
    assert sum(int(line.split()[-1]) for line in stacks) == 750_000_000


@pytest.mark.parametrize("arguments, commands", [
    (["--sort", "ipc"], ["node", "postgres", "cc1"]),
    (["--sort", "faults_per_second"], ["cc1", "postgres"]),
    (["--filter", "POSTG"], ["postgres"]),
    (["--where", "ipc < 0.5 && cpu_percent > 10"], ["postgres"]),
])
def test_sort_filter_and_where(replay, arguments, commands):
    found = [row["command"] for row in assert_formats_agree(replay, *arguments)]
    if arguments[0] == "--sort":
        assert found[:len(commands)] == commands
        return
    assert found == commands
    assert {line.split(";")[0] for line in replay("folded", *arguments).stdout.splitlines()} \
        == set(commands)
    assert set(re.findall(r'command="(\w+)"', replay("prometheus", *arguments).stdout)) \
        == set(commands)


def test_no_rows_is_still_a_report(replay):
    assert replay("json", "--filter", "nothing").reports[0]["rows"] == []
    assert replay("csv", "--filter", "nothing").stdout.count("\n") == 1
    assert "no rows" in replay("text", "--filter", "nothing").stdout


def test_functions_are_listed_in_each_format(replay):
    row = find_row(replay("json", "--symbols", 3).reports[0], pid=4711)
    assert [(symbol["name"], symbol["percent"]) for symbol in row["symbols"][:2]] \
        == [("hash_search", 60), ("copy_user", 20)]
    assert row["symbols"][2]["full_name"] == "compare(int, int)"
    cells = next(row for row in csv_rows(replay("csv", "--symbols", 2)) if row["pid"] == "4711")
    assert [cells[f"{key}.2"] for key in ("function", "module", "percent")] \
        == ["copy_user", "[kernel]", "20"]
    assert re.search(r"postgres\n +60.0% cpu-clock +hash_search",
                     replay("text", "--symbols", 1).stdout)
    assert "postgres;sys_read_[k];copy_user_[k] 150000000\n" in replay("folded").stdout


@pytest.mark.tools("localedef")
def test_the_bytes_are_the_same_in_every_locale(host, replay):
    host.run("localedef", "-i", "de_DE", "-f", "ISO-8859-1", host.dir / "de_DE")
    german = {"LOCPATH": host.dir, "LC_ALL": "de_DE"}
    assert host.run("printf", "%.1f", 1, env=german).stdout == "1,0"
    for form in FORMATS:
        outputs = {replay(form, "--symbols", 3, env=env).output
                   for env in ({}, {"LC_ALL": "C"}, german)}
        assert len(outputs) == 1


def test_a_hostile_name_stays_text(replay):
    assert find_row(replay("json").reports[0], pid=666)["command"] == HOSTILE
    assert "'" + HOSTILE in [row["command"] for row in csv_rows(replay("csv"))]
    assert HOSTILE + "\n" in replay("text").stdout


@pytest.mark.bpf
def test_a_live_hostile_name_stays_text(host):
    script = r"printf '=\033[2J\n\377;x' >/proc/$$/comm"
    for form in ("text", "csv", "json", "prometheus"):
        result = host.pmutop("--format", form, "--total", "--", "sh", "-c", script)
        assert "=?[2J?\ufffd;x" in result.stdout and "\033" not in result.stdout


@pytest.mark.parametrize("form", ["text", "csv", "json", "prometheus"])
def test_a_closed_pipe_ends_it_quietly(host, form):
    pmutop = host.start("pmutop", "--format", form, "-d", 0.1)
    pmutop.read_line()
    pmutop.popen.stdout.close()
    result = pmutop.wait()
    assert result.status in (0, -signal.SIGPIPE) and result.stderr == ""


@pytest.mark.parametrize("form", FORMATS)
def test_a_full_disk_is_an_error(replay, form):
    assert "No space left" in replay(form, "-o", "/dev/full", status=1).stderr
    with open("/dev/full", "w") as full:
        assert "No space left" in replay(form, stdout=full, status=1).stderr


def test_output_goes_to_ones_own_files(host, replay):
    expected = replay("json").output
    host.write("long", "x" * 100000)
    (host.dir / "link").symlink_to("sub/../target")
    (host.dir / "sub").mkdir()
    for name, lands in ("new", "new"), ("long", "long"), ("link", "target"):
        replay("json", "-o", name)
        assert (host.dir / lands).read_bytes() == expected
    assert replay("json", "-o", "/dev/stdout", user=True).output == expected
    assert replay("json", "-o", "/dev/null").output == b""

    os.mkfifo(host.dir / "fifo")
    reader = host.start("cat", "fifo")
    replay("json", "-o", "fifo")
    assert reader.wait().output == expected


def test_dev_stdout_appends_where_the_shell_does(host, replay):
    with host.write("log", "before\n").open("a") as log:
        replay("json", "-o", "/dev/stdout", stdout=log)
    before, report = (host.dir / "log").read_text().splitlines()
    assert before == "before" and parse_report(report)["rows"]


def test_a_failed_run_keeps_the_old_report(host, replay):
    old = host.write("report", "old")
    replay("json", "-o", old, "--sort", "nonsense", status=2)
    assert old.read_text() == "old"
    assert "is a recording" in replay("json", "-o", "story", status=2).stderr
    assert replay("json").reports


@pytest.mark.root
@pytest.mark.parametrize("arguments", [["--format", "json", "-o"],
                                       ["--format", "prometheus", "-o"], ["-b", "--record"]])
def test_other_users_files_cannot_misdirect_root(host, arguments):
    precious = host.write("private/precious", "precious")
    (host.dir / "sticky").mkdir()
    (host.dir / "sticky").chmod(0o1777)
    host.run("sh", "-c", "ln -s private/precious link && ln -s private/new dangling && "
             "ln -s private directory && mkfifo fifo && touch sticky/bait", user=True)
    os.link(precious, host.dir / "hard")
    (host.dir / "own").symlink_to("link")
    assert (host.dir / "link").lstat().st_uid == ordinary_user().pw_uid
    for name in "link", "dangling", "directory/new", "own", "fifo", "sticky/bait", "hard":
        result = host.pmutop("-n", 1, *arguments, name, status=1, stdout=subprocess.DEVNULL)
        assert "another user" in result.stderr
    assert os.listdir(precious.parent) == ["precious"] and precious.read_text() == "precious"
