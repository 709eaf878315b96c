"""Hot functions beside perf top, both at 999 Hz."""
from harness import Namespace

from .figures import Figure, heading, row, targets
from .watch import WINDOWS, Watch

PROFILERS = {
    "perf top": ["perf", "top", "-d", 1, "-F", 999, "-e", "cpu-clock"],
    "pmutop": ["pmutop", "-F", 999],
}


def start_spinners(box):
    box.start("spinner")
    box.start("spinner")
    return rb"three_quarters"


def start_clang(box):
    body = "".join(f"int f{i}(int *a, int n) {{ int s = {i}; while (n--) s += a[n] * s ^ {i};"
                   " return s; }\n" for i in range(20000))
    box.write("big.c", body)
    box.start("sh", "-c", "while :; do /usr/bin/clang -O2 -c big.c; done")
    return rb"llvm::|clang::"


def measure(box, name_pattern):
    """CPU, memory and first name of each. They take turns, since a machine's speed drifts."""
    results = {name: ([], [], []) for name in PROFILERS}
    for turn in range(WINDOWS):
        for name, (cpu, memory, times) in results.items():
            with Watch(box, *PROFILERS[name]) as profiler:
                times.append(profiler.seconds_until(name_pattern))
                if turn % 2 == 0:
                    cpu += profiler.steady()[0].samples
                    memory.append(profiler.peak_mib)
    return [(Figure(cpu), max(memory), Figure(times)) for cpu, memory, times in results.values()]


def against_perf_top():
    """hot functions at 999 Hz"""
    ratios = []
    heading("Load", "Profiler", "CPU ms/s", "Peak MiB", "First right name, s")
    for load, start in (("two spinners", start_spinners), ("clang", start_clang)):
        with Namespace() as box:
            perf, ours = measure(box, start(box))
        for name, figures in zip(PROFILERS, (perf, ours)):
            row(load, name, *figures)
        ratios += [(f"CPU over perf top's, {load}", ours[0].median / perf[0].median, 0.5),
                   (f"Memory over perf top's, {load}", ours[1] / perf[1], 0.5),
                   (f"First name over perf top's, {load}", ours[2].median / perf[2].median, 0.5)]
    targets(*ratios)
