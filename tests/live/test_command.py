"""`pmutop -- COMMAND` in batch leaves the command as it would be without pmutop."""
import json
import signal

import pytest

from harness import find_row, wait_until

REPORT = ("--total", "--format", "json", "-o", "report.json")


def report_of(box):
    return json.loads((box.dir / "report.json").read_text())


def test_exit_status_and_signal_are_passed_on(box, engine):
    box.pmutop("--engine", engine, "--total", "--", "sh", "-c", "exit 7", status=7)
    result = box.pmutop("--engine", engine, "--total", "--", "sh", "-c", "kill -USR1 $$",
                        status=-signal.SIGUSR1)
    assert "CPU%" in result.stdout


def test_a_command_that_cannot_run_gets_the_shells_status(host):
    assert "not found" in host.pmutop("--", "no-such-command", status=127).stderr
    assert "denied" in host.pmutop("--", host.write("data", ""), status=126).stderr


def test_it_keeps_its_streams_mask_limit_and_descriptors(box, engine):
    script = "cat; grep -E 'Sig(Blk|Ign)' /proc/self/status; ulimit -n; ls /proc/self/fd"
    options = {"input": "hello\n", "prefix": ["prlimit", "--nofile=200:4000"]}
    alone = box.run("sh", "-c", script, **options)
    measured = box.pmutop("--engine", engine, "--symbols", 1, *REPORT, "--", "sh", "-c", script,
                          **options)
    assert measured.stdout == alone.stdout and alone.stdout.startswith("hello\n")


def test_ctrl_c_still_prints_the_report(box, engine):
    terminal = box.screen("--engine", engine, "--total", "--", "sh", "-c", "echo go; exec spinner")
    terminal.wait_for("go")
    terminal.send("Ctrl-C")
    assert terminal.wait_exit() == -signal.SIGINT
    assert "CPU%" in terminal.text


def test_a_signal_to_pmutop_reaches_the_command(box):
    script = "trap 'exit 9' TERM; echo go; while :; do sleep 0.05; done"
    pmutop = box.start("pmutop", *REPORT, "--", "sh", "-c", script)
    assert pmutop.read_line() == "go"
    assert pmutop.stop(signal.SIGTERM).status == 9
    assert report_of(box)["rows"]


def test_sigint_ends_a_background_job_with_its_report(box):
    pmutop = box.start("pmutop", *REPORT, "--", "sh", "-c", "echo go; exec spinner",
                       prefix=["env", "--ignore-signal=INT"])
    assert pmutop.read_line() == "go"
    assert pmutop.stop(signal.SIGINT).status == 0
    assert report_of(box)["rows"]


def test_iterations_end_a_command_that_would_not(box):
    reports = box.reports("-n", 2, "-d", 0.1, "--", "spinner")
    assert len(reports) == 2 and find_row(reports[1], command="spinner")
    assert box.run("pgrep", "spinner", status=1).stdout == ""


def test_a_failed_report_spares_the_command(box):
    script = "until [ -e go ]; do sleep 0.02; done; touch finished"
    pmutop = box.start("pmutop", "-d", 0.01, "-o", "/dev/full", "--", "sh", "-c", script)
    wait_until(lambda: "No space" in pmutop.stderr, "the error")
    box.write("go", "")
    assert pmutop.wait().status == 1 and (box.dir / "finished").exists()


def test_a_recording_on_standard_output_is_not_mixed_with_the_commands(box):
    result = box.pmutop("--record", "-", "--", "echo", "hello")
    assert result.stderr == "hello\n"
    assert box.reports("--replay", "-", input=result.output)


@pytest.mark.bpf
def test_the_command_inherits_no_capability(box):
    result = box.pmutop("--engine", "bpf", *REPORT, "--", "grep", "-E", "Cap(Prm|Eff|Amb)",
                        "/proc/self/status", caps=["perfmon", "bpf"])
    assert {line.split()[1] for line in result.stdout.splitlines()} == {"0" * 16}


def test_a_stalled_reader_cannot_make_pmutop_deaf_to_sigterm(host):
    pmutop = host.start("pmutop", "--format", "json", "-i", "-d", 0.01)
    wait_until(lambda: "pipe" in open(f"/proc/{pmutop.host_pid}/wchan").read(), "a full pipe")
    pmutop.signal(signal.SIGTERM)
    wait_until(lambda: not pmutop.running, "its end")
    assert pmutop.popen.returncode == -signal.SIGALRM
