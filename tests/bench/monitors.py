"""pmutop's own cost beside that of other monitors."""
import contextlib
import os
from pathlib import Path

from harness import Namespace, wait_until

from .figures import Figure, heading, row, targets
from .watch import WINDOWS, Watch

COUNTERS = {"pmu": "clock"}
MONITORS = {
    "top": (["top", "-d", 1], {}),
    "htop": (["htop", "-d", 10], {}),
    "tiptop": (["tiptop", "-d", 1], COUNTERS),
    "perf stat --per-thread": (["perf", "stat", "-a", "--per-thread", "-I", 1000, "-o", "/dev/null",
                                "-e", "cycles,instructions,cache-misses,branch-misses"], COUNTERS),
    "pmutop bpf": (["pmutop", "--engine", "bpf"], COUNTERS),
    "pmutop bpf --symbols 0": (["pmutop", "--engine", "bpf", "--symbols", 0], COUNTERS),
    "pmutop task, as a user": (["pmutop", "--engine", "task"], COUNTERS | {"user": True}),
}
BPF, BARE, TASK = list(MONITORS)[-3:]


def thread_count():
    return int(Path("/proc/loadavg").read_text().split()[3].split("/")[1])


@contextlib.contextmanager
def machine(processes, threads, spinners=2):
    """A pid namespace with an ordinary user's idle processes and busy ones."""
    with Namespace() as box:
        before = thread_count()
        box.start("crowd", processes, threads, user=True)
        wait_until(lambda: thread_count() - before >= 0.99 * processes * threads, "the crowd")
        for _ in range(spinners):
            box.start("spinner", user=True)
        yield box


def watch(box, name):
    command, options = MONITORS[name]
    return Watch(box, *command, **options)


def compare(box, names):
    results = {}
    heading("Monitor", "CPU ms/s", "Bytes/s", "Peak MiB", "Kernel MiB", "Descriptors")
    for name in names:
        with watch(box, name) as monitor:
            cpu, output = monitor.steady()
            results[name] = {"cpu": cpu.median, "bytes": output.median, "mib": monitor.peak_mib,
                             "fds": monitor.descriptors}
            row(name, cpu, output, monitor.peak_mib, monitor.kernel_mib, monitor.descriptors)
    return results


def beside_a_crowd():
    """1,000 idle processes of 4 threads, and two busy ones"""
    with machine(1000, 4) as box:
        got = compare(box, MONITORS)
    top = got["top"]
    targets(("CPU over top's, bpf", got[BPF]["cpu"] / top["cpu"], 0.1),
            ("CPU over top's, task", got[TASK]["cpu"] / top["cpu"], 0.25),
            ("Bytes over top's", got[BPF]["bytes"] / top["bytes"], 0.5),
            ("Descriptors", max(got[BPF]["fds"], got[TASK]["fds"]), 100 + os.cpu_count() * 6),
            ("Peak MiB with --symbols 0", got[BARE]["mib"], 12))


def start_up():
    """seconds to the first frame and to a busy row, at 4,000 threads"""
    frames, numbers = {}, {}
    heading("Monitor", "First frame", "First numbers")
    with machine(1000, 4) as box:
        for name in ("top", BPF, TASK):
            times = []
            for _ in range(WINDOWS):
                with watch(box, name) as monitor:
                    times.append((monitor.seconds_until(rb"COMMAND|Processes"),
                                  monitor.seconds_until(rb"spinner")))
            frames[name], numbers[name] = map(Figure, zip(*times))
            row(name, frames[name], numbers[name])
    targets(*((f"First frame over top's, {name}", frames[name].median / frames["top"].median, 0.5)
              for name in (BPF, TASK)),
            *((f"First numbers, {name}", numbers[name].median, 0.35) for name in (BPF, TASK)))


def ten_times_the_tasks():
    """the same with ten times as many idle tasks, as far as pid_max allows"""
    spare = int(Path("/proc/sys/kernel/pid_max").read_text()) - 8000
    fewer = min(1000, spare // 4 // 1000 * 100)
    costs = []
    heading("Idle threads", "pmutop bpf, CPU ms/s")
    for processes in (fewer, 10 * fewer):
        with machine(processes, 4) as box, watch(box, BPF) as monitor:
            costs.append(monitor.steady()[0])
            row(4 * processes, costs[-1])
    targets(("CPU at ten times the tasks, over before", costs[1].median / costs[0].median, 1.5))


def quiet_machine():
    """48 idle processes and two busy ones"""
    with machine(48, 1) as box:
        got = compare(box, ("top", BPF, TASK))
    targets(*((f"CPU over top's, {name}", got[name]["cpu"] / got["top"]["cpu"], 1)
              for name in (BPF, TASK)))
