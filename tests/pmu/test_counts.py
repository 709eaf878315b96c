"""Counts on a real PMU driver: exact, multiplexed, pooled, and beside perf stat."""
import pytest
from pytest import approx

from harness import find_row

guest_runs = pytest.mark.guest


def spellings(count):
    """Different events that all count user instructions: the driver ignores the upper bits."""
    return [f"r{number:x}0008:u" for number in range(1, count + 1)]


def listed(count):
    return ",".join(spellings(count))


def events_of(report):
    return find_row(report, command="loop")["events"]


@guest_runs("total report -e instructions:u -- loop 100000000")
def test_a_loop_is_counted_within_a_thousandth(guest, engine):
    report = guest.report("report")
    assert report["engine"] == engine
    assert events_of(report)["instructions:u"] == {"count": approx(1e8, rel=0.001), "coverage": 1}


@guest_runs(f"""
    total 12 -e {listed(12)} -- loop 400000000
    total 24 -e {listed(24)} -- loop 400000000
""")
def test_multiplexed_events_are_scaled_within_two_percent(guest, engine):
    for count in 12, 24:
        events = events_of(guest.report(str(count)))
        for name in spellings(count):
            assert events[name]["count"] == approx(4e8, rel=0.02)
            assert events[name]["coverage"] == approx(6 / count, abs=0.04)


@guest_runs(f"""
    total 12 --by system -e {listed(12)} -- loop 2000000 200
    total 24 --by system -e {listed(24)} -- loop 2000000 200
""")
def test_short_processes_are_pooled_within_three_percent(guest, engine):
    """Their parent hardly runs, so the order of groups that they inherit hardly changes."""
    for count in 12, 24:
        (row,) = guest.report(str(count))["rows"]
        for name in spellings(count):
            assert row["events"][name] == {"count": approx(200 * 2e6, rel=0.03),
                                           "coverage": approx(6 / count, abs=0.05)}


@guest_runs(f"""
    total report --engine task --by thread -d 0.2 -e {listed(12)} -- \\
        sh -c 'loop 300000000 & loop 2000000 100; wait'
""")
def test_threads_with_events_of_their_own_add_up_to_a_multiplexed_command(guest):
    """A brief child that a refresh caught has a row, and may say that it missed an event's turn."""
    def count(row, name):
        is_brief_child = row["thread"] == "loop" and row["cpu_seconds"] < 0.01
        return row["events"][name].get("count", 2e6 if is_brief_child else 0)

    rows = guest.report("report")["rows"]
    for name in spellings(12):
        assert sum(count(row, name) for row in rows) == approx(5e8, rel=0.03)


def beside_perf_stat(job):
    return guest_runs(f"""
        sh -c 'loop 2' # reads the files in, for neither tool to pay for that
        total report --by system -e instructions,instructions:u,cycles -- {job}
        perf stat -x, -o perf -e instructions,instructions:u,cycles -- {job}
    """)


def counts_of_both(guest):
    (row,) = guest.report("report")["rows"]
    lines = [line.split(",") for line in guest.text("perf").splitlines() if "," in line]
    return ({name: event["count"] for name, event in row["events"].items()},
            {name: int(count) for count, _, name, *_ in lines})


@beside_perf_stat("""sh -c 'for job in 1 2 3 4; do
    sh -c "loop 58000000 0 1 1000; loop 2000000; :" & done; wait'""")
def test_a_parallel_build_agrees_with_perf_stat(guest, engine):
    """A driver, a compiler and an assembler to a file. gcc touches a page for each 125,000
    instructions and these do for each 60,000, so counting their exits would show."""
    ours, perfs = counts_of_both(guest)
    assert ours == approx(perfs, rel=0.01)
    assert ours["instructions:u"] == approx(perfs["instructions:u"], rel=0.001)


@beside_perf_stat("loop 200000 200 4")
def test_tiny_processes_differ_from_perf_stat_only_by_their_switches(guest, engine):
    """Each switches about twice. Its exit, were it counted, would add 60,000 instructions."""
    ours, perfs = counts_of_both(guest)
    assert ours["instructions:u"] == approx(perfs["instructions:u"], rel=0.001)
    more_for_each = (ours["instructions"] - perfs["instructions"]) / 200
    assert -5000 < more_for_each < {"bpf": 15000, "task": 5000}[engine]


@guest_runs("""
    total report --engine bpf --by system -d 0.1 -e instructions,cycles -- loop 2 2 2 40000
    perf stat -x, -o perf -e instructions,cycles -- loop 2 2 2 40000
""")
def test_a_long_exit_adds_cpu_time_and_no_events(guest):
    """Two processes free their memory in turns, through several slices. A cycle is a nanosecond."""
    ours, perfs = counts_of_both(guest)
    (row,) = guest.report("report")["rows"]
    assert ours == approx(perfs, rel=0.01)
    assert row["events"]["cycles"]["coverage"] == 1
    assert row["cpu_seconds"] * 1e9 > 1.1 * ours["cycles"]


@guest_runs(f"""
    loop 100000000000 &
    pmutop --engine $ENGINE --format json -o reports -d 0.3 -n 4 -p $! -e '{{{listed(9)}}}'
""")
def test_a_group_too_large_for_the_pmu_is_split(guest, engine):
    row = find_row(guest.reports("reports")[-1], command="loop")
    for name in spellings(9):
        assert row["events"][name]["count"] == approx(row["cpu_seconds"] * 5e8, rel=0.05)


@guest_runs(f"""
    perf stat -a -o /dev/null -e '{{{listed(3)}}}:D' -- sh -c 'touch held; exec sleep 100' &
    wait_for test -f held
    loop 100000000000 &
    pmutop --engine $ENGINE --format json -o reports -d 0.3 -n 4 -p $! -e '{{{listed(4)}}}'
""")
def test_a_group_starved_by_another_program_is_split(guest, engine):
    row = find_row(guest.reports("reports")[-1], command="loop")
    for name in spellings(4):
        assert row["events"][name]["count"] == approx(row["cpu_seconds"] * 5e8, rel=0.05)
        assert row["events"][name]["coverage"] < 0.9


@guest_runs("total report -e cycles,stalled-cycles-frontend -- loop 100000000")
def test_an_event_that_counts_nothing_is_not_shown_as_zero(guest, engine):
    events = events_of(guest.report("report"))
    assert events["cycles"]["count"] > 2e8
    assert "missing" in events["stalled-cycles-frontend"]


@guest_runs("total report --symbols 2 --sample-event cycles -- spinner 1")
def test_sampling_on_cycles_finds_the_split(guest, engine):
    symbols = find_row(guest.report("report"), command="spinner")["symbols"]
    assert [(symbol["name"], symbol["percent"]) for symbol in symbols] == [
        ("three_quarters", approx(75, abs=10)), ("one_quarter", approx(25, abs=10))]


@guest_runs("""
    total cheap --engine bpf --by command -e instructions,cycles -- pingpong 5000
""")
def test_a_total_does_not_ration_cheap_reads(guest):
    row = find_row(guest.report("cheap"), command="pingpong")
    assert row["events"]["instructions"]["coverage"] == 1


@guest_runs("""
    total storm --engine bpf --by command -e instructions,cycles -- pingpong 5000
    total quiet --engine bpf -e instructions:u -- loop 20000000
""", shift=4)
def test_dear_reads_are_rationed_only_where_switches_are_many(guest):
    """At 16 ns an instruction, a read takes as long as one that traps."""
    report = guest.report("storm")
    row = find_row(report, command="pingpong")
    assert 0.02 < row["events"]["instructions"]["coverage"] < 0.8
    assert row["events"]["instructions"]["count"] == approx(row["cpu_seconds"] * 1e9 / 16, rel=0.05)
    assert row["switches"] == approx(10000, rel=0.1)
    assert events_of(guest.report("quiet"))["instructions:u"] == {
        "count": approx(2e7, rel=0.001), "coverage": 1}
