"""Recording and replay through the program. tests/unit/test_recording.c has the finer cases."""
import itertools
import json
import re
import signal
import subprocess

import pytest

from harness import ROOT, find_row, wait_until

pytestmark = pytest.mark.tools("zstd")

VERSION_1 = ROOT / "tests/data/version1.recording"
HEADER = {"type": "recording", "format": "pmutop", "version": 1, "interval": 0}
START = [HEADER, {"type": "schema", "key": 1}]
INTERVAL = {"type": "interval", "schema": 1, "sampled": [{"name": "cycles"}]}
PROCESS = {"type": "process", "id": 16, "key": 2}
MODULE = {"type": "module", "key": 3}
FUNCTION = {"type": "function", "module": 3, "index": 0}


def assert_includes(actual, expected):
    """Later versions may add keys, and change nothing else."""
    if isinstance(expected, dict):
        for key in expected:
            assert_includes(actual[key], expected[key])
    elif isinstance(expected, list):
        assert len(actual) == len(expected)
        for pair in zip(actual, expected):
            assert_includes(*pair)
    else:
        assert actual == expected


def test_a_version_1_recording_opens_for_good(host):
    host.write("old", VERSION_1.read_bytes())
    expected = VERSION_1.with_suffix(".jsonl").read_text().splitlines()
    assert_includes(host.reports("--replay", "old", "--symbols", 9, user=True),
                    [json.loads(line) for line in expected])


@pytest.mark.parametrize("arguments", [
    ["--format", "json", "--by", "thread", "--symbols", 5],
    ["--format", "text", "--total", "--symbols", 5],
    ["--format", "csv", "--by", "cpu"],
    ["--format", "folded", "-g"],
    ["--format", "prometheus"],
], ids=lambda arguments: arguments[1])
def test_replayed_output_equals_the_live_runs(box, engine, arguments):
    box.start("spinner")
    live = box.pmutop(*arguments, "-d", 0.15, "-n", 3, "--engine", engine, "--record", "run",
                      pmu="clock")
    assert (box.dir / "run").stat().st_mode & 0o777 == 0o600
    (box.dir / "run").chmod(0o644)
    assert "spinner" in live.stdout or "cpu" in arguments
    assert box.pmutop(*arguments, "--replay", "run", user=True).stdout == live.stdout


@pytest.mark.tools("jq")
def test_zstdcat_and_jq_read_it(host):
    script = """zstdcat "$0" | jq -r 'select(.type == "task") | [.name, .builtin[0]] | @tsv'"""
    assert "walwriter\t150000000\n" in host.run("sh", "-c", script, VERSION_1).stdout


def test_a_stream_is_replayed_while_it_is_recorded(box):
    recorder = box.start("pmutop", "--record", "-", "-d", 0.1)
    replay = box.start("pmutop", "--replay", "-", "--format", "json", stdin=recorder.popen.stdout)
    recorder.popen.stdout.close()
    replay.next_report()
    spinner = box.start("spinner")
    replay.until(lambda report: find_row(report, pid=spinner.pid))
    assert recorder.stop().stderr == ""
    result = replay.wait()
    assert (result.status, result.stderr) == (0, "")


def test_every_finished_interval_survives_kill_9(host):
    pmutop = host.stream("--record", "run", delay=0.1)
    printed = [pmutop.next_report() for _ in range(4)]
    pmutop.stop(signal.SIGKILL)
    assert host.reports("--replay", "run")[:3] == printed[:3]


def test_every_finished_interval_survives_a_full_disk(box):
    (box.dir / "small").mkdir()
    box.run("mount", "-t", "tmpfs", "-o", "size=8k", "none", "small")
    result = box.pmutop("--format", "json", "-d", 0.05, "--record", "small/run", status=1)
    saved = int(re.search(r"No space left.*the (\d+) intervals", result.stderr)[1])
    replayed = box.pmutop("--replay", "small/run", "--format", "json")
    assert replayed.reports == result.reports[:saved] and replayed.stderr == ""
    box.run("zstd", "-t", "small/run")


def test_a_cut_copy_says_so(host):
    host.write("cut", VERSION_1.read_bytes()[:-10])
    result = host.pmutop("--replay", "cut", "--format", "json")
    assert len(result.reports) == 2 and "unfinished interval" in result.stderr


def test_an_existing_file_is_not_overwritten(host):
    old = host.write("run", "old")
    assert "exists" in host.pmutop("-b", "-n", 1, "--record", "run", status=1).stderr
    assert old.read_text() == "old"


@pytest.mark.parametrize("option", ["--record", "--replay"])
def test_a_terminal_is_no_recording(host, option):
    terminal = host.screen(option, "-", columns=200)
    wait_until(lambda: not terminal.process.running)
    terminal.wait_for(lambda screen: screen.line_with("is a terminal"))
    assert terminal.process.wait().status == 2


def packed(lines, *options):
    """Each line is an object, or bytes that are text already."""
    with subprocess.Popen(["zstd", "-q1", *options], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as zstd:
        for line in lines:
            zstd.stdin.write(line if isinstance(line, bytes) else json.dumps(line).encode() + b"\n")
        return zstd.communicate()[0]


def repeated(line, times):
    return itertools.repeat((json.dumps(line).encode() + b"\n") * 100, times // 100)


@pytest.mark.parametrize("content, message", [
    (lambda: b"", "is not a pmutop recording"),
    (lambda: b"PERFILE2" + bytes(100), "is not a pmutop recording"),
    (lambda: packed([{"some": "log"}]), "is not a pmutop recording"),
    (lambda: packed([HEADER | {"version": 2}]), "newer pmutop"),
    (lambda: VERSION_1.read_bytes() * 2, "another recording was joined"),
    (lambda: VERSION_1.read_bytes()[:-300] + bytes(300), "is damaged at interval 3"),
], ids=["empty", "foreign", "foreign-zstd", "newer", "joined", "damaged"])
def test_a_wrong_file_gets_one_clear_line(host, content, message):
    result = host.pmutop("-b", "--replay", host.write("wrong", content()), status=1)
    assert message in result.stderr and result.stderr.count("\n") == 1


def deep_samples(depth=128):
    task = {"type": "task", "process": 2, "builtin": [0] * 9}
    return [*START, INTERVAL, PROCESS, task, MODULE, FUNCTION,
            *repeated({"type": "sample", "stack": [0] * depth}, 66000)]


def long_names():
    return [HEADER, MODULE, *(FUNCTION | {"index": index, "start": index, "name": "x" * 30000}
                              for index in range(2400))]


CRAFTED = {
    "window": (lambda: packed([HEADER]) + packed([b" " * 100], "--long=27"), "too much memory"),
    "line": (lambda: packed([HEADER, *[b" " * (1 << 20)] * 600]), "longer than 512 KiB"),
    "objects": (lambda: packed([HEADER, b"[" + b"{}," * 170000 + b"{}]\n"]), '"type" is wrong'),
    "nesting": (lambda: packed([HEADER, b"[" * 100000 + b"\n"]), "depth"),
    "string": (lambda: packed([HEADER, PROCESS | {"user": "x" * 40000}]), '"user" is wrong'),
    "schema": (lambda: packed([*START, *repeated({"type": "term"}, 200000)]), "larger than 2 MiB"),
    "counters": (lambda: packed([*START, *repeated({"type": "counter"}, 200), INTERVAL]),
                 "the limit is 128"),
    "cpus": (lambda: packed([*START, INTERVAL, *repeated({"type": "cpu", "builtin": [0] * 9},
                                                         9000)]), "more than 8192 CPUs"),
    "notices": (lambda: packed([*START, INTERVAL, *({"type": "notice", "text": str(n)}
                                                    for n in range(257))]), "256 notices"),
    "stack": (lambda: packed(deep_samples(129)), '"stack" is wrong'),
    **{kind: (lambda kind=kind, most=most: packed([*START, *[{"type": kind}] * (most + 1),
                                                   INTERVAL]), f"the limit is {most}")
       for kind, most in {"term": 512, "metric": 256, "hint": 64}.items()},
    "samples": (lambda: packed(deep_samples()), "larger than 128 MiB"),
    "names": (lambda: packed(long_names()), "names take more than 128 MiB"),
}


@pytest.mark.parametrize("kind", CRAFTED)
def test_a_crafted_file_is_refused_under_a_memory_cap(host, kind):
    content, message = CRAFTED[kind]
    result = host.pmutop("-b", "--replay", host.write("crafted", content()), status=1,
                         prefix=["prlimit", f"--as={320 << 20}"])
    assert message in result.stderr


def cpu_ticks(process):
    with open(f"/proc/{process.host_pid}/stat") as stat:
        return int(stat.read().split()[13])


def test_a_signal_is_heeded_in_the_middle_of_a_huge_interval(host):
    content = packed([*START, INTERVAL, {"type": "end"}, *repeated(PROCESS, 5000000)])
    replay = host.start("pmutop", "--format", "json", "--replay", host.write("crafted", content))
    replay.next_report()
    wait_until(lambda: cpu_ticks(replay) > 10, "the second interval")
    assert replay.stop().status == 0


@pytest.mark.parametrize("form", ["text", "csv"])
def test_a_report_larger_than_memory_is_printed_as_it_is_made(host, form):
    tasks = [{"type": "task", "process": 2, "id": 100 + tid, "tid": tid, "builtin": [1] * 9}
             for tid in range(1, 3000)]
    content = packed([*START, INTERVAL, PROCESS | {"id": 99, "command": "x" * 30000}, *tasks,
                      {"type": "end"}])
    script = f"ulimit -v 65536; pmutop --replay $0 -H --format {form} | wc -c"
    result = host.run("sh", "-c", script, host.write("crafted", content))
    assert int(result.stdout) > 64 << 20 and result.stderr == ""


def test_the_screen_replays_a_file_and_a_stream(host):
    host.write("story", VERSION_1.read_bytes())
    for command in "pmutop --replay story", "cat story | pmutop --replay -":
        terminal = host.terminal("sh", "-c", command, user=True)
        terminal.wait_for(lambda screen: "hash_search" in screen.line_with("4711"))
        terminal.quit()
