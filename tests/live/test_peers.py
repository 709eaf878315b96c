"""What the page for users of other tools shows, and pmutop beside the real ones."""
import os
import re
import shutil
from xml.etree import ElementTree

import pytest

from harness import ROOT, documented_commands, program, run_documented

FLAME_GRAPH = "/usr/share/perl5/Devel/NYTProf/flamegraph.pl"
# What an example must show: the first rule whose words it has.
EVIDENCE = [
    ("--list-events", "branch-misses"),
    ("--list-sets", "overview"),
    ("flamegraph.pl", r"\A\s*\Z"),
    ("--symbols 10", "three_quarters"),
    ("--by cpu", r"cpu 0"),
    ("--by system", r"\d +cpu_seconds|system"),
    ("--by cgroup", '"cgroup":"/'),
    ("./app", r"\bapp\b"),
    ("", r"\bserver\b"),
]


@pytest.mark.bpf
@pytest.mark.user_events
@pytest.mark.tools(FLAME_GRAPH)
@pytest.mark.parametrize("command", documented_commands("docs/peers.md"))
def test_example(box, command):
    (box.dir / "bin").mkdir()
    for name in ("app", "server"):
        shutil.copy(program("spinner"), box.dir / "bin" / name)
    (box.dir / "bin/flamegraph.pl").symlink_to(FLAME_GRAPH)
    box.write("app", "#!/bin/sh\nexec bin/app 0.1\n").chmod(0o755)
    if "./app" not in command:
        box.start("bin/server", user=True)
    evidence = re.compile(next(pattern for words, pattern in EVIDENCE if words in command))
    path = f"{program('pmutop').parent}:/usr/bin:/bin:bin"
    shown = run_documented(box, command, pmu="clock", env={"PATH": path},
                           ready=lambda t: "HOT FUNCTION" in t.text and evidence.search(t.text))
    assert evidence.search(shown), shown


@pytest.mark.tools(FLAME_GRAPH)
def test_a_flame_graph_tool_draws_folded_output(box):
    name = "a;b & 12"
    shutil.copy(program("spinner"), box.dir / name)
    folded = box.pmutop("--format", "folded", "-g", "-F", 999, "-d", 0.1, "--", f"./{name}", 0.5)
    drawn = box.run(FLAME_GRAPH, input=folded.output)
    titles = [title.text for title in ElementTree.fromstring(drawn.output).findall(".//{*}title")]
    shares = {}
    for frame, share in (re.fullmatch(r"(.*) \(.*, ([\d.]+)%\)", text).groups() for text in titles):
        shares[frame] = shares.get(frame, 0) + float(share)
    assert drawn.stderr == ""
    assert shares["a:b &_12"] == pytest.approx(100, abs=2)
    assert shares["three_quarters"] == pytest.approx(75, abs=10)


@pytest.mark.tools("perf")
def test_a_parallel_build_of_pmutop_agrees_with_perf_stat(box, engine):
    def build(directory):
        objects = [box.dir / directory / source.relative_to(ROOT).with_suffix(".o")
                   for source in sorted(ROOT.glob("src/base/*.c"))]
        return ("make", "-s", "-j4", "-C", ROOT, f"BUILD={box.dir / directory}", "CFLAGS=-O0",
                *objects)

    box.run(*build("one"))  # reads the files in, for neither tool to pay for that
    perf = box.run("perf", "stat", "-x,", "-e", "page-faults", "--", *build("two"))
    (row,) = box.total("--engine", engine, "--by", "system", "-d", 0.1, "-e", "page-faults", "--",
                       *build("six"))["rows"]
    expected = int(perf.stderr.splitlines()[-1].split(",")[0])
    assert os.listdir(box.dir / "six/src/base")
    assert row["events"]["page-faults"]["count"] == pytest.approx(expected, rel=0.01)
    assert row["faults"] == pytest.approx(expected, rel=0.01)
