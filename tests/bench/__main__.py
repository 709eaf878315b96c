"""The benchmark: `make bench`, or `make bench ONLY="crowd switch"` for some of its parts."""
import os
import platform
import sys

from . import features, monitors, slowdown, symbols

PARTS = {
    "crowd": monitors.beside_a_crowd,
    "start": monitors.start_up,
    "scale": monitors.ten_times_the_tasks,
    "quiet": monitors.quiet_machine,
    "switch": slowdown.context_switch,
    "slowdown": slowdown.build_and_fork_storm,
    "symbols": symbols.against_perf_top,
    "keys": features.keys,
    "recording": features.a_days_recording,
    "formats": features.formats,
    "loads": features.loads,
    "lessons": features.lessons,
}


def main(names):
    if unknown := set(names) - set(PARTS):
        sys.exit(f"bench: no part {', '.join(unknown)}; there are {', '.join(PARTS)}")
    if os.geteuid() != 0:
        sys.exit("bench: it needs root, for the bpf engine and a private pid namespace")
    print(f"Linux {platform.release()}, {platform.machine()}, {os.cpu_count()} CPUs. "
          "Each figure is a median (least to most).")
    for name in names or PARTS:
        print(f"\n## {name}: {PARTS[name].__doc__}\n", flush=True)
        PARTS[name]()


main(sys.argv[1:])
