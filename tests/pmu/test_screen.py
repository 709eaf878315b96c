"""The dashboard on a real PMU driver. The emulator runs one instruction in two cycles."""
import re

import pytest

from test_counts import listed

guest_runs = pytest.mark.guest


@guest_runs(r"""
    screen -d 0.3
    wait_for shows first IPC
    loop 100000000000 &
    wait_for shows header 'IPC +0\.50'
    wait_for shows dashboard '[0-9]\.[0-9][0-9][^ ]* +unsup.* loop'
""")
def test_the_dashboard_shows_the_ipc(guest, engine):
    """Idle CPUs count cycles here, so the header reaches 0.50 once the loop fills an interval."""
    screen = guest.text("dashboard")
    assert re.search(r"IPC +0\.50", screen)
    assert re.search(r" 0\.50\b.* loop", screen)


@guest_runs(f"""
    loop 100000000000 &
    screen -d 0.5 -e {listed(12)}
    wait_for shows first '[0-9]{8} .* loop'
    press 4
    wait_for shows counters 'rc0008:u.*%'
""")
def test_the_counters_view_shows_multiplexing(guest, engine):
    shares = [float(share) for line in guest.text("counters").splitlines() if "0008:u" in line
              for share in re.findall(r"([0-9.]+) ?%", line)[:1]]
    assert len(shares) >= 12
    assert shares == [pytest.approx(50, abs=12)] * len(shares)


@guest_runs(f"""
    screen --engine task -d 0.3 -e {listed(6)}
    wait_for shows first PID
    press 2
    wait_for shows cpus 'task engine keeps'
""")
def test_the_cpu_view_says_why_the_task_engine_leaves_cpus_uncounted(guest):
    assert "keeps the counters for tasks; --engine bpf" in guest.text("cpus")
