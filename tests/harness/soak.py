"""Keeps one screen per engine busy with churn and random keys, and watches what they hold."""
import contextlib
import os
import random
import re
import select
import time
from dataclasses import dataclass
from pathlib import Path

from .waiting import wait_until

CHURN = """forker 30 & while :; do
    spinner 0.01 2; hatcher 20; spawner 3 10; known 100 250 40 10 50 2 5
    spinner 0.002 & sleep 0.5; wait $!
done"""
# No gesture quits, confirms a signal, names a file, or makes the refresh slower.
GESTURES = [
    *([key] for key in "1111223345<>,.?xGHJKNRTTW[]{}bcefgilmnorstuz"),
    *([key] for key in "Enter Enter Enter Enter Esc Esc Esc Esc Esc Esc Tab BackTab Down Down Down "
      "Up Left Right Home End PageUp PageDown Ctrl-L".split()),
    ["Space", "[", "Space"], ["k", "n"], ["a", "2", "Enter", "Esc"],
    ["/", "Ctrl-U", "spin", "Enter"], ["/", "Ctrl-U", "Enter"],
    ["w", "Ctrl-U", "ipc > 1", "Enter"], ["w", "Ctrl-U", "Enter"],
]
SIZES = [(80, 24), (120, 40), (200, 50), (40, 10)]


@dataclass
class Holdings:
    memory_kib: int
    descriptors: int
    mappings: int


class Monkey:
    """One screen, and the hand that types at it."""

    def __init__(self, box, engine, seed, **options):
        self.engine = engine
        self.terminal = box.screen("--engine", engine, "-d", 0.1, pmu="clock", **options)
        self.terminal.wait_for("COMMAND")
        self.process = self.terminal.process
        self.history = []
        self._random = random.Random(seed)
        self._keys = []
        self._tail = b""

    def type(self):
        if not self._keys:
            self._keys = list(self._random.choice(GESTURES))
            if self._random.random() < 0.02:
                self.terminal.resize(*self._random.choice(SIZES))
        self.terminal.send(self._keys.pop(0))

    def drain(self):
        """Drawing all this in pyte would cost more than pmutop does."""
        while select.select([self.terminal.master], [], [], 0)[0]:
            self._tail = (self._tail + os.read(self.terminal.master, 1 << 16))[-8000:]
        return self.process.running

    def weigh(self):
        proc = Path(f"/proc/{self.process.host_pid}")
        self.history.append(Holdings(int(self.process.proc_status("RssAnon").split()[0]),
                                     len(os.listdir(proc / "fd")),
                                     (proc / "maps").read_bytes().count(b"\n")))

    def quit(self):
        self.process.popen.terminate()
        wait_until(lambda: not self.drain(), "pmutop to end")
        assert b"Sanitizer" not in self._tail, self.last_words()

    def last_words(self):
        return f"{self.engine}: status {self.process.popen.poll()}: {self._tail!r}"


def offer_only_harmless_events(box):
    """Random keys must not program whatever PMUs the machine happens to have."""
    box.run("sh", "-ec", "cd /sys/bus/event_source; mount -t tmpfs none devices; "
            "ln -s /sys/devices/software devices")


def soak(box, seconds, seed, pace=0.1, **options):
    """Returns the monkeys, still running, each with one weighing for every key typed."""
    offer_only_harmless_events(box)
    box.start("sh", "-c", CHURN)
    monkeys = [Monkey(box, engine, f"{seed} {engine}", **options) for engine in ("bpf", "task")]
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        for monkey in monkeys:
            assert monkey.drain(), monkey.last_words()
            monkey.weigh()
            monkey.type()
        time.sleep(pace)
    return monkeys


def bpf_objects(process):
    """The kind and id of each BPF object that a process holds."""
    found = set()
    for info in Path(f"/proc/{process.host_pid}/fdinfo").iterdir():
        with contextlib.suppress(FileNotFoundError):
            found.update(re.findall(r"^(map|prog|link)_id:\s+(\d+)", info.read_text(), re.M))
    return found


def assert_kill_9_leaves_nothing(box, process):
    """Events and rings live by their descriptors alone. BPF objects could be pinned."""
    held = bpf_objects(process)
    assert {kind for kind, _ in held} == {"map", "prog", "link"}

    def remaining():
        return [(kind, number) for kind, number in held
                if box.run("bpftool", kind, "show", "id", number, status=None).status == 0]

    assert remaining()
    process.kill()
    wait_until(lambda: not remaining(), "the programs and maps to go")
