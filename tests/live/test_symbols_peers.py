"""On real programs, the hottest functions are those that perf finds in the same run."""
import collections
import math
import random
import re

import pytest

from harness.symbols import SOURCES, count_samples

WORKLOADS = {
    "xz": ["xz", "-6", "-k", "words"],
    "python3": ["/usr/bin/python3", "-c", "sorted(str(i * i) for i in range(1500000))"],
    "clang": ["clang", "-O2", "-c", "-o", "/dev/null", *["-x", "c++", SOURCES / "hot.cpp"]],
}


def perf_counts(box, key):
    report = box.run("perf", "report", "-i", "perf.data", "-n", "--stdio", "-t", "|", "--sort",
                     key).stdout
    counts = collections.Counter()
    for line in report.splitlines():
        if "|" in line and not line.startswith("#"):
            _, samples, name = line.split("|", 2)
            counts[re.sub(r"^\[.\] |\.kallsyms", "", name.strip())] += int(samples)
    return counts


def assert_agreement(ours, theirs, names):
    for name in names:
        one, other = ours[name] / ours.total(), theirs[name] / theirs.total()
        error = math.sqrt(max(one, other) * (1 / ours.total() + 1 / theirs.total()))
        assert abs(one - other) < 5 * error, f"{name}: {one:.1%} here, {other:.1%} in perf"


@pytest.mark.tools("perf", *WORKLOADS)
@pytest.mark.parametrize("program", WORKLOADS)
def test_agreement_with_perf_record(box, program):
    words = random.Random(1)
    box.write("words", " ".join(str(words.randrange(9999)) for _ in range(150000)))
    report = box.total("--symbols", 1000, "-F", 3989, "--", "perf", "record", "-qNB", "-o",
                       "perf.data", "-e", "cpu-clock", "-F", 4001, *WORKLOADS[program])
    report["rows"] = [row for row in report["rows"] if row.get("command") == program]

    # perf gives stripped code by address and C++ with its templates, so those count by module.
    modules, functions = perf_counts(box, "dso"), perf_counts(box, "symbol")
    plain = [name for name, _ in functions.most_common() if re.fullmatch(r"[A-Za-z_][\w:]*", name)]
    assert_agreement(count_samples([report], "module"), modules,
                     [name for name, _ in modules.most_common(2)])
    assert_agreement(count_samples([report]), functions, plain[:5])
