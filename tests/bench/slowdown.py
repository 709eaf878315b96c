"""What a monitor costs the programs that it watches. Runs with and without it take turns."""
import contextlib
import os

from harness import ROOT, Namespace

from .figures import Figure, heading, row, targets
from .watch import WINDOWS, Watch, timed

OVERVIEW = "cycles,instructions,cache-references,cache-misses,branches,branch-misses"
SOFTWARE = "task-clock,context-switches,cpu-migrations,page-faults"
ROUNDS = 100000


@contextlib.contextmanager
def dashboard(box, *arguments, **options):
    with Watch(box, "pmutop", "--engine", "bpf", *arguments, **options) as monitor:
        monitor.drain(0.6)
        yield monitor


def context_switch():
    """ns added to each context switch of a pipe ping-pong"""
    def alone(*prefix, **options):
        # What starting and ending takes is not the switches'.
        return (timed(box, *prefix, "pingpong", ROUNDS + 1, **options)
                - timed(box, *prefix, "pingpong", 1, **options))

    def watched(*arguments, **options):
        with dashboard(box, *arguments, **options):
            return alone()

    def counted(events, **options):
        return alone("perf", "stat", "-o", "/dev/null", "-e", events, **options)

    cases = {
        "perf stat, software events": lambda: counted(SOFTWARE),
        "pmutop, software set": lambda: watched("-s", "software"),
        "perf stat, overview's events": lambda: counted(OVERVIEW, pmu="clock"),
        "pmutop, overview set": lambda: watched("-s", "overview", pmu="clock"),
    }
    added = {name: [] for name in cases}
    with Namespace() as box:
        for _ in range(2 * WINDOWS + 1):
            for name, case in cases.items():
                added[name].append((case() - alone()) * 1e9 / (2 * ROUNDS))
    heading("Monitor", "ns")
    figures = [Figure(samples) for samples in added.values()]
    for name, figure in zip(cases, figures):
        row(name, figure)
    targets(("Over perf stat's, software", figures[1].median / figures[0].median, 0.5),
            ("Over perf stat's, overview", figures[3].median / figures[2].median, 1))


def build_and_fork_storm():
    """% added to a job's time by the default screen"""
    sources = sorted(map(str, (ROOT / "src/model").glob("*.c")))
    jobs = {
        "parallel build": (1, f"echo {' '.join(sources)} | xargs -n1 -P{os.cpu_count()} /usr/bin/cc"
                              f" -std=gnu11 -D_GNU_SOURCE -I{ROOT}/include -O2 -c"
                              " -idirafter /usr/include/libiberty"),
        "fork storm": (5, "spawner 2000 1"),
    }

    def watched(script, *arguments):
        with dashboard(box, *arguments, pmu="clock"):
            timed(box, "sh", "-c", script)  # symbol tables load once, however long a job is
            return timed(box, "sh", "-c", script)

    results = []
    heading("Job", "Alone, s", "Slowdown %", "With --symbols 0", "With --set software")
    with Namespace() as box:
        for name, (most, script) in jobs.items():
            alone, shares = [timed(box, "sh", "-c", script)], []
            for _ in range(2 * WINDOWS + 1):
                times = [watched(script, *arguments)
                         for arguments in ((), ("--symbols", 0), ("--set", "software"))]
                alone.append(timed(box, "sh", "-c", script))
                shares.append([100 * (2 * time / sum(alone[-2:]) - 1) for time in times])
            default, *others = map(Figure, zip(*shares))
            row(name, Figure(alone), default, *others)
            results.append((f"Slowdown %, {name}", default.median, most))
    targets(*results)
