"""What only a machine of our own allows: changing the paranoid level, and unplugging a CPU."""
import re

import pytest
from pytest import approx

from harness import find_row
from test_counts import listed, spellings

guest_runs = pytest.mark.guest


@guest_runs("""
    paranoid 2
    as_user pmutop --total --format json -o report -- loop 100000000
""")
def test_at_paranoid_2_a_user_counts_user_mode(guest):
    report = guest.report("report")
    assert (report["engine"], report["level"]) == ("task", "user")
    row = find_row(report, command="loop")
    assert row["events"]["instructions"]["count"] == approx(1e8, rel=0.001)
    assert row["metrics"]["ipc"] == approx(0.5, abs=0.005)


@guest_runs("""
    paranoid 3
    as_user pmutop --total --format json -o report -s overview -- loop 100000000
    as_user pmutop -b -n 1 -d 0.1 >text 2>&1
""")
def test_at_paranoid_3_a_user_gets_the_cause_and_no_false_number(guest):
    row = find_row(guest.report("report"), command="loop")
    assert row["events"]["instructions"] == {"missing": "denied"}
    assert (row["metrics"]["ipc"], row["missing"]["ipc"]) == (None, "denied")
    assert row["cpu_seconds"] == approx(0.2, abs=0.03)
    assert "perf_event_paranoid" in guest.text("text")


@guest_runs("""
    paranoid 2
    as_user --inh-caps=+perfmon,+bpf --ambient-caps=+perfmon,+bpf \\
        pmutop --total --format json -o report -e instructions:u -- loop 100000000
""")
def test_two_capabilities_are_enough_for_the_bpf_engine(guest):
    report = guest.report("report")
    assert report["engine"] == "bpf"
    row = find_row(report, command="loop")
    assert row["events"]["instructions:u"]["count"] == approx(1e8, rel=0.001)


@guest_runs("""
    for level in 2 3; do paranoid $level; as_user pmutop --check >$level; done
    perf stat -a -o /dev/null -e '{r10008,r20008}:D' -- sh -c 'touch held; exec sleep 100' &
    wait_for test -f held
    pmutop --check >shared
""")
def test_the_check_names_the_cpu_and_counts_the_free_counters(guest):
    assert re.search(r"^CPU .*Arm-41-D0C-r.*\nCPU file +Arm Neoverse N1$", guest.text("2"), re.M)
    assert re.search(r"^Counters free +6 events", guest.text("2"), re.M)
    assert re.search(r"^Counters free +4 events", guest.text("shared"), re.M)
    assert re.search(r"^Own tasks +no: perf_event_paranoid is 3\n +remedy", guest.text("3"), re.M)


@guest_runs("""
    plug() { echo "$1" >/sys/devices/system/cpu/cpu1/online; }
    keep() { await_reports reports 3; tail -n 1 reports >"$1"; }
    plug 0
    pmutop --engine $ENGINE --format json --by cpu -d 0.3 -e cycles >reports &
    keep absent
    plug 1; keep arrived
    plug 0; keep gone
    plug 1; keep returned
    kill -STOP $!; plug 0; plug 1; kill -CONT $!; keep blinked
""", vcpus=2)
def test_a_cpu_may_go_and_come_back(guest, engine):
    def cycles(name, cpu):
        row = find_row(guest.report(name), cpu=cpu)
        return row["events"]["cycles"] if row else {}

    for name in "absent", "gone":
        assert "count" not in cycles(name, 1)
        assert cycles(name, 0)["coverage"] == approx(1, abs=0.01)
    for name in "arrived", "returned", "blinked":
        seconds = guest.report(name)["seconds"]
        assert cycles(name, 1) == {"count": approx(seconds * 1e9, rel=0.2),
                                   "coverage": approx(1, abs=0.01)}


@guest_runs(f"""
    loop 100000000000 &
    pmutop --engine $ENGINE --format json -o reports --by cpu -d 0.3 -n 3 -e {listed(6)}
""")
def test_a_set_that_fills_the_pmu_is_counted_by_cpu(guest, engine):
    report = guest.reports("reports")[-1]
    assert report["uncounted_tasks"] == 0
    for name in spellings(6):
        assert find_row(report, cpu=0)["events"][name] == {
            "count": approx(report["seconds"] * 5e8, rel=0.1), "coverage": approx(1, abs=0.01)}


@guest_runs(f"""
    paranoid 2
    as_user pmutop --format json -o report --by cpu -d 0.1 -n 1 -e {listed(6)}
""")
def test_a_user_is_denied_whole_cpus_whatever_the_size_of_the_set(guest):
    assert find_row(guest.report("report"), cpu=0)["events"][spellings(1)[0]] == {
        "missing": "denied"}
