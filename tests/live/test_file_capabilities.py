"""A copy of pmutop with file capabilities measures for an ordinary user, and gives no more."""
import json

import pytest

from harness import find_row, program

pytestmark = [pytest.mark.bpf, pytest.mark.tools("setcap", "strace")]

USUAL = "cap_perfmon,cap_bpf"
TOO_MANY = USUAL + ",cap_sys_ptrace,cap_dac_read_search,cap_dac_override,cap_fowner,cap_kill"
SECRET = "private-words"


def install(box, capabilities=None):
    """On a file system that exists in the box alone, so no one else can run it."""
    directory = box.dir / "installed"
    directory.mkdir()
    box.run("mount", "-t", "tmpfs", "-o", "mode=755", "none", directory)
    box.run("cp", program("pmutop"), directory)
    if capabilities:
        box.run("setcap", f"{capabilities}+ep", directory / "pmutop")
    return directory / "pmutop"


def private_file(box, name, text):
    path = box.write(name, text)
    path.chmod(0o600)
    return path


def test_a_user_gets_the_bpf_engine_and_all_tasks(box):
    theirs = box.start("faulter")
    stream = box.start(install(box, USUAL), "--format", "json", "-d", 0.1, "-e", "page-faults",
                       user=True)
    report = stream.until(lambda report: find_row(report, pid=theirs.pid))
    assert report["engine"] == "bpf"
    assert find_row(report, pid=theirs.pid)["events"]["page-faults"]["coverage"] == 1


def test_no_variable_chooses_a_file_or_reaches_a_library(box):
    bait = box.dir / "bait"
    names = ("HOME XDG_CONFIG_HOME TERMINFO TERMINFO_DIRS TERMCAP TERMPATH TMPDIR LOCPATH TZ TZDIR "
             "LC_ALL DEBUGINFOD_URLS DEBUGINFOD_CACHE_PATH LIBBPF_BPF_TOKEN_PATH").split()
    variables = dict.fromkeys(names, bait) | {"LIBPROC_HIDE_KERNEL": 1, "LIBPFM_DEBUG": 1,
                                              "LIBPFM_VERBOSE": 1, "LIBPFM_FORCE_PMU": "skl"}
    pmutop = install(box, USUAL)
    tracer = ["strace", "-f", "-u", "nobody", "-e", "trace=%file", "-o", "calls"]
    terminal = box.terminal(pmutop, "-d", 0.05, "-n", 3, prefix=tracer, env=variables)
    assert terminal.wait_exit() == 0 and b"COMMAND" in terminal.raw
    assert str(bait) not in (box.dir / "calls").read_text()
    result = box.run(pmutop, "--list-events=skl::", user=True, env=variables, status=None)
    plain = box.run(pmutop, "--list-events=skl::", user=True, status=None)
    assert result == plain


@pytest.mark.parametrize("mode", [
    ["--engine", "bpf"], ["--engine", "task"],
    pytest.param(["--simulate"], marks=pytest.mark.tools("valgrind"))], ids=lambda mode: mode[-1])
def test_a_command_gets_its_environment_and_nothing_of_ours(box, mode):
    command = ["sh", "-c", "echo $HOME $LIBPFM_DEBUG; exec >&2; cat /proc/$$/status; "
               "ls -l /proc/$$/fd"]
    result = box.run(install(box, TOO_MANY), *mode, "--symbols", 1, "--total", "-o", "report",
                     "--record", "recording", "--", *command, user=True, env={"LIBPFM_DEBUG": 7})
    assert result.stdout == f"{box.home(True)} 7\n"
    assert [line.split()[1] for line in result.stderr.splitlines()
            if line.startswith(("CapInh", "CapPrm", "CapEff", "CapAmb"))] == ["0" * 16] * 4
    for ours in ("anon_inode", "socket", "/report", "/recording"):
        assert ours not in result.stderr


@pytest.mark.user_events
def test_a_command_is_counted_with_capabilities_that_do_not_help(box):
    result = box.run(install(box, "cap_syslog"), "--total", "--format", "json", "-e", "page-faults",
                     "--", "shortlived", 2000, user=True)
    assert json.loads(result.stdout)["rows"][0]["events"]["page-faults"]["count"] > 2000


@pytest.mark.parametrize("option", ["--set", "--theme", "--replay"])
def test_it_reads_no_file_that_the_user_may_not(box, option):
    path = private_file(box, "private.ini", f"[{SECRET}]\n{SECRET} = 1\n")
    result = box.run(install(box, TOO_MANY), "-b", "-n", 1, option, path, user=True, status=None)
    assert result.status and "Permission denied" in result.stderr and SECRET not in result.stderr


@pytest.mark.parametrize("option", [["-o"], ["--record"], ["--format", "prometheus", "-o"]],
                         ids=["report", "recording", "prometheus"])
def test_it_writes_nowhere_that_the_user_may_not(box, option):
    pmutop, kept = install(box, TOO_MANY), box.write("roots/kept", "")
    hidden = box.write("closed/open/file", "").parent
    hidden.chmod(0o777)
    hidden.parent.chmod(0o700)
    other = box.start("sleep", 1000)
    for path in (kept, kept.parent / "new", hidden / "new", f"/proc/{other.pid}/cwd/new"):
        result = box.run(pmutop, "-b", "-n", 1, "-d", 0.01, *option, path, user=True, status=1)
        assert "Permission denied" in result.stderr or "overwrites nothing" in result.stderr
    assert kept.read_text() == "" and not list(box.dir.rglob("new*"))


def test_it_signals_no_process_that_the_user_may_not(box):
    theirs = box.start("spinner")
    terminal = box.terminal(install(box, TOO_MANY), "-d", 0.1, "-p", theirs.pid, user=True)
    terminal.wait_for("spinner")
    terminal.send("k")
    terminal.wait_for("Send SIGTERM to spinner")
    terminal.send("y")
    terminal.wait_for("not permitted")
    assert theirs.running


@pytest.mark.tools("gcc")
def test_a_program_cannot_name_a_private_file_as_its_source(box):
    source = private_file(box, "private.c", f"{SECRET}\n" * 9)
    box.write("loop.c", f'#line 1 "{source}"\nint main(void) {{ for (volatile int i;; i++); }}\n')
    box.run("gcc", "-g", "-o", "loop", "loop.c", user=True)
    loop = box.start("./loop", user=True)
    terminal = box.terminal(install(box, TOO_MANY), "-d", 0.1, "-p", loop.pid, user=True,
                            columns=160)
    terminal.wait_for("main")
    terminal.send("3")
    terminal.wait_for(lambda t: "Annotate" in t.text and "main" in t.text)
    terminal.send("Enter")
    terminal.wait_for("Permission denied")
    assert SECRET.encode() not in terminal.raw


@pytest.mark.parametrize("bit", ["u+s", "g+s"])
def test_it_refuses_to_run_set_user_id(box, bit):
    pmutop = install(box)
    box.run("chmod", bit, pmutop)
    assert "setcap" in box.run(pmutop, "-b", "-n", 1, user=True, status=1).stderr
