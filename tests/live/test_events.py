"""Event names and sets on the real kernel."""
import re

import pytest

from harness import find_row

FAULTS = "[events]\nf = page-faults\n[metric mine]\ntitle = MINE\nformula = f\n"


@pytest.mark.exact
def test_a_pattern_of_tracepoints_counts_each_exactly(host, engine):
    mounted = ["unshare", "--mount", "sh", "-c",
               'mount -t tracefs nodev /sys/kernel/tracing; exec "$@"', "sh"]
    report = host.total("--engine", engine, "--by", "system", "-e", "sched:sched_process_f?rk",
                        "--", "sh", "-c", "true & true & true & wait", prefix=mounted)
    assert find_row(report)["events"] == {"sched:sched_process_fork": {"count": 3, "coverage": 1}}


@pytest.mark.root
def test_a_set_from_a_pipe_outlasts_a_change_of_level_and_is_not_saved(host):
    terminal = host.terminal("bash", "-c", f"exec pmutop -d 0.2 -s <(printf '{FAULTS}')")
    terminal.wait_for("user+kernel")
    terminal.send("l")
    terminal.wait_for(lambda t: "user+kernel" not in t.text and "MINE" in t.text)
    terminal.send("W")
    terminal.wait_for("Saved")
    terminal.quit()
    assert host.reports("-n", 1, "-d", 0.1)
    (settings,) = host.home().rglob("*.ini")
    assert "set =" not in settings.read_text()


def test_events_are_listed_by_a_wildcard(host):
    listed = re.findall(r"^\S+", host.pmutop("--list-events=m??or-*").stdout, re.MULTILINE)
    assert sorted(listed) == ["major-faults", "minor-faults"]
