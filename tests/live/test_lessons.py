"""pmutop-lesson: its pairs do the same work, differ as they claim, and survive the optimizer."""
import re

import pytest

from harness import ROOT, find_row, wait_until

PAIRS = {
    "order": ("rows", "columns"), "branches": ("sorted", "unsorted"), "chase": ("array", "list"),
    "chains": ("four-chains", "one-chain"), "sharing": ("own-lines", "shared-line"),
    "tlb": ("few-pages", "many-pages"), "faults": ("kept-pages", "fresh-pages"),
    "syscalls": ("buffered", "unbuffered"),
}
COMPILERS = ["gcc", "clang", "aarch64-linux-gnu-gcc", "clang --target=aarch64-linux-gnu"]


def test_the_list_and_the_manual_have_every_pair(host):
    table = host.run("pmutop-lesson").stdout.partition("TOPIC\n")[2]
    assert {name: (fast, slow) for name, fast, slow, *_ in map(str.split, table.splitlines())} \
        == PAIRS
    manual = (ROOT / "man/pmutop-lesson.1").read_text()
    for name, (fast, slow) in PAIRS.items():
        assert f".It Cm {name} {fast} | {slow}\n" in manual


@pytest.mark.parametrize("lesson", PAIRS)
def test_both_variants_give_one_result(host, lesson):
    output = host.run("pmutop-lesson", lesson, "--rounds", 1, user=True).stdout
    results = dict(re.findall(r"^(\S+) +[\d.]+ ms a round, result (\d+)$", output, re.M))
    fast, slow = PAIRS[lesson]
    assert results[fast] == results[slow] != "0"


def test_side_by_side_they_have_their_own_names_and_end_with_their_parent(box):
    def names():
        return set(box.run("sh", "-c", "cat /proc/[0-9]*/comm", status=None).stdout.split())

    parent = box.start("pmutop-lesson", "chains")
    wait_until(lambda: names() >= set(PAIRS["chains"]))
    parent.popen.kill()
    wait_until(lambda: not names() & set(PAIRS["chains"]))


@pytest.mark.parametrize("arguments, message", [
    ("nothing", "no lesson 'nothing'"),
    ("order diagonal", "choose rows or columns"),
    ("order rows columns", "one word too many"),
    ("-r 0 order", "whole number"),
    ("-r 1x order", "whole number"),
])
def test_wrong_usage_is_explained(host, arguments, message):
    assert message in host.run("pmutop-lesson", *arguments.split(), status=2).stderr


def measure(host, lesson, rounds, *options, **settings):
    return [find_row(host.total(*options, "--", "pmutop-lesson", "-r", rounds, lesson, variant,
                                **settings)) for variant in PAIRS[lesson]]


@pytest.mark.user_events
def test_the_fault_pair_differs_on_real_counters(host):
    kept, fresh = (row["events"]["page-faults"]["count"]
                   for row in measure(host, "faults", 20, "-e", "page-faults", user=True))
    assert fresh > 10 * kept > 0


@pytest.mark.exact
def test_the_system_call_pair_differs_on_real_counters(box):
    box.run("sh", "-c", "t=/sys/kernel/tracing; [ -d $t/events ] || mount -t tracefs none $t")
    event = "syscalls:sys_enter_write"
    counts = [row["events"][event]["count"] for row in measure(box, "syscalls", 1, "-e", event)]
    assert counts == [16 + 1, 65536 + 1]  # and one for the result


def assembly(host, compiler, level, lesson, function):
    text = host.run(*compiler.split(), level, "-S", "-o-", ROOT / f"lessons/{lesson}.c").stdout
    return re.search(rf"^{function}:.*?\.size", text, re.M | re.S)[0]


@pytest.mark.tools("gcc", "clang", "aarch64-linux-gnu-gcc")
@pytest.mark.parametrize("level", ["-O1", "-O2", "-O3"])
@pytest.mark.parametrize("compiler", COMPILERS)
def test_the_optimizer_keeps_the_branch_the_chain_and_the_column_walk(host, compiler, level):
    branch = assembly(host, compiler, level, "branches", "sum_large_values")
    assert not re.search(r"cmov|csel|%[xy]mm|\bv\d+\.", branch)
    assert len(re.findall(r"^\t(j(?!mp)|b\.?(eq|ne|[lg][est]|mi|pl)|[tc]bn?z)", branch, re.M)) >= 2

    chain = assembly(host, compiler, level, "chains", "power_in_one_chain")
    assert len(re.findall(r"^\ti?mul", chain, re.M)) == 4

    # Its step from one row to the next, in bytes or pages, is in the innermost loop.
    walk = assembly(host, compiler, level, "order", "sum_by_columns")
    loops = re.findall(r"^(\.L\w+):[^\n]*\n((?:(?!^\.L\w+:).)*?)\t[jb][\w.]+\t\1$", walk,
                       re.M | re.S)
    assert any(re.search(r"8192|16384|32768|lsl #?1[23]", body) for _, body in loops), walk
