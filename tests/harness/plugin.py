"""pytest's side of the harness: needs that a machine may lack, and the rule that CI skips none."""
import functools
import os
import shutil
import subprocess
from pathlib import Path

import pytest


def succeeds(*command):
    return subprocess.run(command, capture_output=True).returncode == 0


def paranoid_level():
    return int(Path("/proc/sys/kernel/perf_event_paranoid").read_text())


def is_root():
    return os.geteuid() == 0


NEEDS = {
    "root": ("root", is_root),
    "namespace": ("root that may make pid namespaces",
                  lambda: is_root() and succeeds("unshare", "-pf", "--mount-proc", "true")),
    "bpf": ("root and a kernel with BTF",
            lambda: is_root() and Path("/sys/kernel/btf/vmlinux").exists()),
    "exact": ("root and system call tracepoints", lambda: is_root() and succeeds(
        "unshare", "-m", "sh", "-c", "t=/sys/kernel/tracing; "
        "[ -d $t/events ] || mount -t tracefs none $t; [ -d $t/events/syscalls ]")),
    "user_events": ("kernel.perf_event_paranoid at 2 or below", lambda: paranoid_level() <= 2),
}


@functools.cache
def is_met(need):
    return NEEDS[need][1]()


def require(need):
    if not is_met(need):
        pytest.skip(f"needs {NEEDS[need][0]}")


def pytest_configure(config):
    for name, (description, _) in NEEDS.items():
        config.addinivalue_line("markers", f"{name}: needs {description}")
    config.addinivalue_line("markers", "tools(*names): needs these programs")


def pytest_runtest_setup(item):
    for marker in item.iter_markers():
        if marker.name in NEEDS:
            require(marker.name)
        for name in marker.args if marker.name == "tools" else ():
            if not shutil.which(name):
                pytest.skip(f"needs {name}: run scripts/deps test")


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    refuse_skip((yield).get_result())


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report():
    refuse_skip((yield).get_result())


def refuse_skip(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"no test may skip in CI: {report.longrepr[2]}"
