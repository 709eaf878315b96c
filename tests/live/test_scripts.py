"""scripts/deps against mock package managers, the library check of `make`, and the layer check."""
import shutil

import pytest

from harness import ROOT

BASICS = ("bash", "sh", "cat", "cut", "sort", "env", "true", "make", "cc")


@pytest.fixture
def machine(host):
    """Runs scripts/deps where PATH has mocks that log their arguments, and no real installer."""
    tools = host.dir / "bin"
    tools.mkdir()
    for name in BASICS:
        (tools / name).symlink_to(shutil.which(name, path="/usr/bin:/bin"))
    log = host.write("log", "")
    log.chmod(0o666)
    script = host.write("deps", (ROOT / "scripts/deps").read_text())

    def run(*arguments, mocks, **options):
        for name, body in mocks.items():
            host.write(tools / name, f"#!/bin/sh\n{body}\n").chmod(0o755)
        result = host.run("bash", script, *arguments, env={"PATH": tools, "LOG": log}, **options)
        return result.stderr, log.read_text().splitlines()
    return run


def logging(name, then="true"):
    return {name: f'echo "{name} $*" >>"$LOG"; {then}'}


APT = logging("apt-get") | logging("systemctl") | logging("sudo", '[ "$1" = -n ] && shift; "$@"')
APT |= {"apt-cache": '[ "$2" = linux-perf ] || echo "  Candidate: 1.0"'}
ALL_LIBRARIES = {"pkg-config": "true"}
NO_CAPSTONE = {"pkg-config": '[ "$2" != capstone ]'}


def test_nothing_is_run_when_nothing_is_missing(machine):
    assert machine("build", mocks=APT | ALL_LIBRARIES) == ("", [])


def test_only_what_is_missing_is_installed_and_sudo_never_prompts(machine):
    said, calls = machine("build", mocks=APT | NO_CAPSTONE, user=True)
    assert "missing: capstone (package libcapstone-dev)" in said
    assert calls[-1].startswith("apt-get install") and calls[-1].endswith("=120 libcapstone-dev")
    assert calls[-2].startswith("sudo -n env DEBIAN_FRONTEND=noninteractive")


def test_dnf_gets_its_own_names(machine):
    _, calls = machine("build", mocks=logging("dnf") | NO_CAPSTONE | {"sudo": APT["sudo"]})
    assert calls[-1].startswith("dnf install -y") and calls[-1].endswith(" capstone-devel")


def test_servers_are_neither_started_nor_left_enabled(machine):
    _, calls = machine("test", mocks=APT | ALL_LIBRARIES, user=True)
    (install,) = (call for call in calls if call.startswith("sudo") and " install " in call)
    assert "SYSTEMD_OFFLINE=1" in install and "linux-tools-generic" in install
    assert calls[-1] == "systemctl disable prometheus prometheus-node-exporter"


def test_a_refused_sudo_names_the_remedy(machine):
    said, calls = machine("build", mocks=APT | NO_CAPSTONE | {"sudo": "false"}, user=True, status=1)
    assert "as root, run: scripts/deps build" in said and not calls


@pytest.mark.parametrize("pkg_config, expected", [
    ("/no/pkg-config", "missing: pkg-config (package "),
    ("false", "missing: capstone (package "),
])
def test_plain_make_names_what_is_missing_and_compiles_nothing(host, pkg_config, expected):
    build = host.dir / "build"
    result = host.run("make", "-C", ROOT, f"BUILD={build}", f"PKG_CONFIG={pkg_config}", status=2)
    assert expected in result.stderr and "run: scripts/deps build" in result.stderr
    assert not list(build.rglob("*.o"))


def test_every_suite_runs_and_the_summaries_come_last(host):
    host.write("Makefile", "bad:\n\techo '[  FAILED  ] 1 test(s), listed below:'; false\n"
               "good:\n\techo '=== 3 passed in 0.10s ==='; echo chatter\n")
    lines = host.run(ROOT / "scripts/run-tests", "bad", "good", status=1).stdout.splitlines()
    assert lines[-5:] == ["chatter", "== summary", "[  FAILED  ] 1 test(s), listed below:",
                          "=== 3 passed in 0.10s ===", "failed: bad"]


@pytest.mark.parametrize("file, line, status", [
    ("views/a.c", "#include <ncurses.h>", 1),
    ("views/a.c", "kill(pid, SIGTERM);", 1),
    ("src/model/a.c", '#include "kernel/kernel.h"', 1),
    ("ui/a.c", '#include "model/table.h"', 1),
    ("ui/a.c", "#include <ncurses.h>", 0),
    ("views/a.c", "menu_open(menu);", 0),
])
def test_the_layer_check(host, file, line, status):
    host.write(file, line + "\n")
    result = host.run(ROOT / "scripts/check-layers", host.dir, status=status)
    assert (f"{file}:1:" in result.stdout) == bool(status)
