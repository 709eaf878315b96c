"""Runs a monitor on a 140x40 terminal and measures it from outside."""
import os
import re
import select
import subprocess
import time
from pathlib import Path

from .figures import Figure

WINDOWS = int(os.environ.get("BENCH_WINDOWS", 5))
WINDOW_SECONDS = 2
SETTLE_SECONDS = 2.5  # the half keeps each window's edges away from the refreshes
MIB = 1 << 20


class Watch:
    """Output is only counted: drawing it would take CPU from what is measured."""

    def __init__(self, box, *command, **options):
        self.terminal = box.terminal(*command, columns=140, lines=40, **options)
        self.process = self.terminal.process
        self.proc = Path(f"/proc/{self.process.host_pid}")
        self.started = time.monotonic()
        self.output = bytearray()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()

    def _read(self, timeout):
        ready = select.select([self.terminal.master], [], [], max(timeout, 0))[0]
        if ready:
            self.output += os.read(self.terminal.master, 1 << 16)
        assert self.process.running, f"{self.process.popen.args} ended: {self.output[-500:]}"
        return bool(ready)

    def drain(self, seconds):
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            self._read(min(end - time.monotonic(), 1))

    def seconds_until(self, pattern):
        """From the start until the output matches."""
        while not re.search(pattern, self.output):
            assert time.monotonic() - self.started < 120, f"no {pattern} in {self.output[-2000:]}"
            self._read(1)
        return time.monotonic() - self.started

    def press(self, key):
        """Milliseconds from the key to the last byte of the frame that answers it."""
        start = time.monotonic()
        self.terminal.send(key)
        assert self._read(10), f"{key} changed nothing"
        while True:
            last = time.monotonic()
            if not self._read(0.05):
                return (last - start) * 1000

    @property
    def cpu_seconds(self):
        """Of all its threads, to the nanosecond."""
        return time.clock_gettime(~self.process.host_pid << 3 | 2)

    def steady(self):
        """Its CPU time in ms a second, and its output in bytes a second."""
        cpu, output = [], []
        self.drain(SETTLE_SECONDS)
        for _ in range(WINDOWS):
            cpu_before, output_before = self.cpu_seconds, len(self.output)
            self.drain(WINDOW_SECONDS)
            cpu.append((self.cpu_seconds - cpu_before) * 1000 / WINDOW_SECONDS)
            output.append((len(self.output) - output_before) / WINDOW_SECONDS)
        return Figure(cpu), Figure(output)

    @property
    def peak_mib(self):
        return int(self.process.proc_status("VmHWM").split()[0]) / 1024

    @property
    def descriptors(self):
        return len(os.listdir(self.proc / "fd"))

    @property
    def kernel_mib(self):
        """BPF maps and programs, and sample rings."""
        rings = re.findall(r"(\w+)-(\w+) .*\[perf_event\]", (self.proc / "maps").read_text())
        total = sum(int(end, 16) - int(start, 16) for start, end in rings)
        for file in (self.proc / "fdinfo").iterdir():
            try:
                total += sum(map(int, re.findall(r"memlock:\s*(\d+)", file.read_text())))
            except FileNotFoundError:
                continue
        return total / MIB


def timed(box, *command, **options):
    """The seconds that a program takes."""
    start = time.monotonic()
    status = box.start(*command, stdout=subprocess.DEVNULL, **options).popen.wait()
    assert status == 0, f"{command} ended with {status}"
    return time.monotonic() - start
