"""Samples are taken where they should be, and their shares are true."""
import collections
import signal

import pytest

from harness import find_row, wait_until
from harness.symbols import build, count_samples, gather, hottest, profile, share


def percents(row):
    return {symbol["name"]: symbol["percent"] for symbol in row["symbols"]}


def test_a_split_of_75_to_25_shows_as_such(box, user):
    counts = profile(box, box.start("spinner", user=user), "-F", 4000, least=2000, user=user)
    assert share(counts, "three_quarters") == pytest.approx(75, abs=6)
    assert share(counts, "one_quarter") == pytest.approx(25, abs=6)


def test_a_command_is_sampled_with_its_descendants(box, user):
    report = box.total("--symbols", 9, "--", "sh", "-c", "spinner 0.2; spinner 0.2; true",
                       user=user)
    counts = count_samples([report])
    assert counts.total() == pytest.approx(0.4 * report["sample_frequency"], rel=0.3)
    assert share(counts, "three_quarters") == pytest.approx(75, abs=12)


@pytest.mark.parametrize("attach", [False, True])
def test_the_first_interval_has_functions(box, user, attach):
    spinner = box.start("spinner", user=user)
    (report,) = box.reports("-n", 1, "-d", 0.5, "-F", 999, "--symbols", 5,
                            *(["-p", spinner.pid] if attach else []), user=user)
    assert hottest(count_samples([report], pid=spinner.pid)) == "three_quarters"


@pytest.mark.user_events
def test_a_process_that_gets_busy_later_is_sampled_without_privilege(box):
    stream = box.stream("--symbols", 5, "-F", 999, user=True)
    stream.until(lambda report: True)
    spinner = box.start("spinner", user=True)
    assert hottest(gather(stream, pid=spinner.pid)) == "three_quarters"


@pytest.mark.user_events
def test_300_threads_fit_in_the_locked_memory_allowance(box):
    process = box.start("shifter", "threads", 300, user=True)
    wait_until(lambda: process.proc_status("Threads") == "300")
    stream = box.stream("-p", process.pid, "-H", "--symbols", 3, "-F", 9999, user=True,
                        prefix=["prlimit", "--memlock=65536"])
    sampled = set()

    def all_sampled(report):
        sampled.update(row["tid"] for row in report["rows"] if "thread_work" in percents(row))
        return len(sampled) == 300

    stream.until(all_sampled)


@pytest.mark.user_events
def test_a_thread_is_sampled_once_however_many_watches_it_inherits(box):
    shell = box.start("sh", "-c", "read line; spinner 0 2; true", user=True, stdin=-1)
    stream = box.stream("-p", shell.pid, "--children", "--symbols", 9, user=True)
    stream.until(lambda report: True)
    shell.popen.stdin.close()
    rows = []
    stream.until(lambda report: rows.extend(filter(None, [find_row(report, command="spinner")]))
                 or sum(row["cpu_seconds"] for row in rows) > 0.8)
    rate = sum(row["samples"] for row in rows) / sum(row["cpu_seconds"] for row in rows)
    assert rate == pytest.approx(997, rel=0.3)


@pytest.mark.user_events
def test_kernel_time_that_cannot_be_sampled_keeps_its_share(box):
    report = box.total("--symbols", 9, "--", "faulter", 300, user=True)
    (row,) = [row for row in report["rows"] if row.get("command") == "faulter"]
    assert row["symbols"][0]["name"] == "[kernel]"
    assert row["symbols"][0]["percent"] == pytest.approx(row["metrics"]["kernel_percent"], abs=10)


@pytest.mark.user_events
def test_threads_too_brief_to_be_sampled_keep_their_share(box):
    report = box.total("--symbols", 9, "-F", 200, "--", "relay", 2000, user=True)
    row = find_row(report, command="relay")
    shares = collections.Counter(percents(row))
    assert shares["[kernel]"] == pytest.approx(row["metrics"]["kernel_percent"], abs=15)
    assert shares["[unsampled]"] + shares["run_leg"] > 80 - shares["[kernel]"]


@pytest.mark.root
def test_kernel_functions_are_named(box):
    counts = profile(box, box.start("faulter"), least=300)
    assert "[kernel]" not in counts
    assert any("fault" in name for name in counts)


@pytest.mark.bpf
def test_a_seccomp_filter_is_not_charged_to_the_bpf_program_before_it(box):
    stream = box.stream("--symbols", 99, "-F", 999)
    stream.next_report()
    counts = gather(stream, 300, pid=box.start("filtered").pid)
    assert hottest(counts) == "[kernel]"


@pytest.mark.bpf
def test_bpf_programs_are_named_whenever_they_were_loaded(box):
    early = box.start("sifter")
    early.read_line()
    stream = box.stream("--symbols", 9, "-F", 999)
    assert hottest(gather(stream, pid=early.pid)).endswith("_sift")
    assert hottest(gather(stream, pid=box.start("sifter").pid)).endswith("_sift")


@pytest.mark.root
def test_hidden_kernel_addresses_make_one_row(box):
    faulter = box.start("faulter", user=True)
    counts = profile(box, faulter, caps=["perfmon"])
    assert hottest(counts) == "[kernel]"
    assert not any("fault" in name for name in counts)


def test_sampling_by_faults_finds_the_function_that_takes_them(box, user):
    counts = profile(box, box.start("faulter", user=user), "--sample-event", "page-faults",
                     user=user)
    assert share(counts, "touch_pages") > 95


def test_cycles_are_sampled_without_precision_where_the_pmu_has_none(box):
    counts = profile(box, box.start("spinner"), "--sample-event", "cycles", pmu="clock")
    assert hottest(counts) == "three_quarters"


def test_the_rate_is_clamped_to_the_kernels_cap(box):
    report = box.total("--symbols", 1, "-F", 1000000, "--", "spinner", 0.02)
    assert report["sample_frequency"] <= int(open("/proc/sys/kernel/perf_event_max_sample_rate")
                                             .read())
    assert hottest(count_samples([report])) == "three_quarters"


def test_only_the_chosen_cpus_are_sampled(box, user):
    report = box.total("--symbols", 9, "-C", 0, "--", "sh", "-c",
                       f"taskset -c 0 {build(box, 'hot')} 100; taskset -c 1 spinner 0.2",
                       user=user)
    counts = count_samples([report])
    assert hottest(counts) == "hot" and "three_quarters" not in counts


def test_callers_are_those_of_the_call_even_when_it_ends_a_function(box, user):
    process = box.start("shifter", "calling", user=user)
    folded = box.pmutop("-p", process.pid, "-n", 1, "-d", 0.3, "-g", "--format", "folded",
                        user=user).stdout
    assert ";main;calling;middle;leaf " in folded


def test_a_refusal_is_explained(box):
    (report,) = box.reports("-n", 1, "-d", 0.1, "--symbols", 5, prefix=["noperf", "EPERM"])
    assert any("No functions" in notice and "seccomp" in notice for notice in report["notices"])


@pytest.mark.user_events
def test_an_event_of_the_kernel_says_why_it_has_no_samples(box):
    report = box.total("--symbols", 5, "--sample-event", "context-switches", "--",
                       "pingpong", 1000, user=True)
    assert count_samples([report]) or any(
        "No samples of context-switches: perf_event_paranoid" in notice
        for notice in report["notices"])


@pytest.mark.root
def test_lost_records_are_counted_and_leave_no_wrong_name(box):
    """Both programs have their code at one address, and the exec falls in the gap."""
    before = build(box, "before", "-no-pie", "-DHOT=before_gap", "-DNEXT=\"./after\"")
    build(box, "after", "-no-pie", "-DHOT=after_gap")
    stream = box.stream("--symbols", 9, "-F", 10000, asan=True)
    process = box.start(before, 1500)
    gather(stream, pid=process.pid)
    stream.popen.send_signal(signal.SIGSTOP)
    wait_until(lambda: process.proc_status("Name") == "after")
    stream.popen.send_signal(signal.SIGCONT)
    stream.until(lambda report: report["lost_samples"] > 0)
    counts = gather(stream, pid=process.pid)
    assert hottest(counts) == "after_gap" and "before_gap" not in counts


@pytest.mark.user_events
def test_having_no_locked_memory_is_explained(box):
    """The allowance is for each user, so this takes one that nothing else runs as."""
    loner = ["setpriv", "--reuid=54321", "--regid=54321", "--clear-groups",
             "prlimit", "--memlock=0"]

    def refused():
        report = box.stream("--symbols", 1, "-F", 50000, prefix=loner).next_report()
        return any("locked memory" in notice for notice in report["notices"])

    wait_until(refused)


@pytest.mark.user_events
def test_a_late_spinner_is_sampled_with_few_descriptors(box):
    box.start("crowd", 5, 100, user=True)
    stream = box.stream("--symbols", 5, "-F", 999, user=True, prefix=["prlimit", "--nofile=64:64"])
    stream.next_report()
    assert hottest(gather(stream, pid=box.start("spinner", user=True).pid)) == "three_quarters"


def test_a_commands_children_are_still_sampled_after_a_change_of_sampling(box, user):
    terminal = box.screen("-d", 0.2, "--engine", "task", "--", "sh", "-c", "shifter calling; true",
                          user=user)
    terminal.wait_for(lambda t: "leaf" in t.text)
    terminal.send("3", "G", "f")
    terminal.wait_for(lambda t: "middle" in t.text)
