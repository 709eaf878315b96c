"""A started program, and what it printed."""
import contextlib
import json
import os
import select
from dataclasses import dataclass
from pathlib import Path
from signal import SIGINT, SIGKILL

from .waiting import Deadline


def parse_report(line):
    """One line of --format json. NaN and infinity are not JSON, so they are refused."""
    def refuse(word):
        raise AssertionError(f"{word} in {line}")
    return json.loads(line, parse_constant=refuse)


def find_rows(report, **fields):
    """The rows of a report that have these values: find_rows(report, command="spinner")."""
    return [row for row in report["rows"] if all(row.get(k) == v for k, v in fields.items())]


def find_row(report, **fields):
    """The first such row, or None."""
    return next(iter(find_rows(report, **fields)), None)


@dataclass
class Result:
    status: int  # minus the signal, if one killed it
    output: bytes
    stderr: str

    @property
    def stdout(self):
        return self.output.decode()

    @property
    def reports(self):
        return [parse_report(line) for line in self.output.splitlines()]


class Process:
    """`pid` is its pid as pmutop sees it in the same box; `host_pid` is as the test sees it."""

    def __init__(self, popen, errors):
        self.popen = popen
        self.host_pid = popen.pid
        self.pid = int(self.proc_status("NSpid").split()[-1])
        self._errors = errors
        self._unread = b""

    def proc_status(self, field):
        """A field of /proc/PID/status."""
        lines = Path(f"/proc/{self.host_pid}/status").read_text(errors="replace").split("\n")
        return dict(line.split(":", 1) for line in lines if line)[field].strip()

    @property
    def running(self):
        return self.popen.poll() is None

    @property
    def stderr(self):
        """All that it has written there so far."""
        return os.pread(self._errors.fileno(), 1 << 24, 0).decode(errors="replace")

    def signal(self, number):
        self.popen.send_signal(number)

    def _read_more(self, deadline):
        ready = select.select([self.popen.stdout], [], [], deadline.left())[0]
        if not ready or not deadline.left():
            raise TimeoutError(f"{self.popen.args} timed out; stderr: {self.stderr}")
        data = os.read(self.popen.stdout.fileno(), 1 << 16)
        self._unread += data
        return bool(data)

    def read_line(self, timeout=None):
        """The next line of its standard output, without the newline."""
        deadline = Deadline(timeout)
        while b"\n" not in self._unread:
            if not self._read_more(deadline):
                raise EOFError(f"{self.popen.args} ended; stderr: {self.stderr}")
        line, self._unread = self._unread.split(b"\n", 1)
        return line.decode()

    def next_report(self, timeout=None):
        return parse_report(self.read_line(timeout))

    def until(self, condition, timeout=None):
        """Reads JSON reports until `condition(report)` is true, and returns that report."""
        deadline, report = Deadline(timeout), None
        while True:
            try:
                report = self.next_report(deadline.left())
            except (TimeoutError, EOFError) as error:
                raise AssertionError(f"{error}\nlast report: {report}") from None
            if condition(report):
                return report

    def wait(self, timeout=None):
        """Waits for its end. The result has the output that was not read before."""
        deadline = Deadline(timeout)
        while self.popen.stdout and not self.popen.stdout.closed and self._read_more(deadline):
            pass
        status = self.popen.wait(deadline.left())
        return Result(status, self._unread, self.stderr)

    def stop(self, number=SIGINT):
        self.signal(number)
        return self.wait()

    def kill(self):
        """Ends it and its process group."""
        if self.popen.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.host_pid, SIGKILL)
            self.popen.wait()

    def close(self):
        self.kill()
        for file in (self.popen.stdin, self.popen.stdout, self._errors):
            if file:
                with contextlib.suppress(BrokenPipeError):
                    file.close()
