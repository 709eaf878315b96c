"""Every other feature, at a usual size and at ten times that."""
import json
import re
import time

from harness import BUILD, Namespace

from .figures import Figure, heading, row, targets
from .watch import WINDOWS, Watch, timed

GROUPINGS = "process thread command user cgroup cpu core socket node system".split()
# A key that does the work, and one that undoes it.
KEYS = {
    "sort": (">", "<"), "reverse": ("R", "R"), "tree": ("t", "t"), "threads": ("H", "H"),
    "scroll": ("PageDown", "PageUp"), "filter": ("/1", "Esc"), "attach": ("Enter", "Esc"),
    "CPUs": ("2", "1"), "Symbols": ("3", "1"), "Counters": ("4", "1"), "explain": ("x", "Esc"),
}


def recording(box, intervals, tasks, cpus):
    path = box.dir / f"{intervals}-{tasks}-{cpus}.zst"
    box.run(BUILD / "tests/bench/make_recording", path, intervals, tasks, cpus, timeout=900)
    return path


def key_times(box, path):
    times = {name: [] for name in KEYS}
    with Watch(box, "pmutop", "--replay", path, "-d", 3600) as screen:
        screen.seconds_until(rb"IPC")
        screen.drain(0.5)
        for _ in range(2 * WINDOWS + 1):
            for name, (key, undo) in KEYS.items():
                times[name].append(screen.press(key))
                screen.press(undo)
    return {name: Figure(samples) for name, samples in times.items()}


def keys():
    """ms from a key to the end of its frame"""
    sizes = ((1000, 16), (10000, 64), (50000, 256))
    with Namespace() as box:
        times = [key_times(box, recording(box, 2, *size)) for size in sizes]
    heading("Key", *(f"{tasks:,} tasks, {cpus} CPUs" for tasks, cpus in sizes))
    for name in KEYS:
        row(name, *(figures[name] for figures in times))
    targets(("Slowest key at 10,000 rows", max(f.median for f in times[1].values()), 16))


def a_days_recording():
    """a recording of 50 active tasks"""
    heading("Intervals", "MB", "Write, ms each", "Open, ms", "Seek, mean ms", "Worst", "Peak MiB")
    with Namespace() as box:
        for intervals in (8640, 86400):
            start = time.monotonic()
            path = recording(box, intervals, 50, 8)
            write_ms = (time.monotonic() - start) * 1000 / intervals
            runs = [json.loads(box.run(BUILD / "tests/bench/time_replay", path).stdout)
                    for _ in range(WINDOWS)]
            got = {key: Figure([run[key] for run in runs]) for key in runs[0]}
            row(intervals, path.stat().st_size / 1e6, write_ms, got["open_ms"],
                got["mean_seek_ms"], got["worst_seek_ms"], got["peak_kib"].median / 1024)
    targets(("Open a day, ms", got["open_ms"].median, 1000),
            ("Worst seek, ms", got["worst_seek_ms"].median, 100))


def formats():
    """ms to replay one scripted interval in batch, start-up included"""
    cases = [["--format", name] for name in ("text", "csv", "json", "folded", "prometheus")]
    cases += [["--format", "csv", "--by", by] for by in GROUPINGS[1:]]
    cases += [["--format", "json", "--symbols", "5"], ["--total"],
              ["--format", "csv", "--sort", "ipc", "--where", "ipc < 1"], ["--record", "-"]]
    with Namespace() as box:
        paths = recording(box, 1, 5000, 26), recording(box, 1, 50000, 256)
        heading("Options", "5,000 tasks, 26 CPUs", "50,000 tasks, 256 CPUs")
        for options in cases:
            row(" ".join(options), *(
                Figure([1000 * timed(box, "pmutop", "--replay", path, *options)
                        for _ in range(WINDOWS)]) for path in paths))


def jit_load(lines_a_second):
    return ["node", "--perf-basic-prof", "-e", f"""
        let n = 0;
        setInterval(() => {{
            for (let i = 0; i < {lines_a_second} / 10; i++) {{
                const f = new Function('x', `return x * ${{n++}} + 1`);
                for (let j = 0; j < 2000; j++) f(j);
            }}
        }}, 100)"""]


def steady_cost(load, *arguments, key=None):
    with Namespace() as box:
        box.start(*load, user=True)
        user = "task" in arguments
        with Watch(box, "pmutop", *arguments, pmu="clock", user=user) as screen:
            screen.drain(0.5)
            if key:
                screen.terminal.send(key)
            return f"{screen.steady()[0]}; {screen.peak_mib:.0f} MiB"


def set_switch(threads):
    times = []
    with Namespace() as box:
        box.start("spinner", 0, threads, prefix=["nice", "-n", 19])
        with Watch(box, "pmutop", "-d", 60, "-s", "branch", pmu="clock") as screen:
            screen.seconds_until(rb"spinner")
            screen.drain(1)
            for name in ("overview", "branch") * WINDOWS:
                screen.press("e")
                screen.terminal.send(name)
                screen.drain(0.1)
                times.append(screen.press("Enter"))
                screen.drain(0.4)
    return Figure(times)


def loads():
    """the screen's CPU in ms/s, and its peak memory, under harder loads"""
    def pair(name, make_load, *arguments, **options):
        row(name, *(steady_cost(make_load(times), *arguments, **options) for times in (1, 10)))

    def forks(times):
        return ["forker", 200 * times]

    def threads(times):
        return ["nice", "-n", 19, "spinner", 0, 100 * times]

    heading("Load", "Usual", "Ten times")
    for engine in ("bpf", "task"):
        pair(f"200 new processes a second, {engine}", forks, "--engine", engine)
        pair(f"100 running threads, {engine}", threads, "--engine", engine)
    pair("100 running threads, -H", threads, "-H")
    pair("100 running threads, recording", threads, "--record", "run.zst")
    pair("100 running threads, Symbols view with -g", threads, "-g", key="3")
    pair("node making 100 functions a second", lambda times: jit_load(100 * times))
    row("switching set beside 100 running threads, ms", set_switch(100), set_switch(1000))


def lessons():
    """how much longer each lesson's slow variant takes"""
    def round_ms(name, variant):
        text = box.run("pmutop-lesson", "--rounds", 20, name, variant).stdout
        return float(re.search(r"([\d.]+) ms", text)[1])

    heading("Lesson", "Fast", "Slow", "Time ratio")
    with Namespace() as box:
        for line in box.run("pmutop-lesson").stdout.partition("TOPIC\n")[2].splitlines():
            name, fast, slow = line.split()[:3]
            row(name, fast, slow,
                Figure([round_ms(name, slow) / round_ms(name, fast) for _ in range(WINDOWS)]))
