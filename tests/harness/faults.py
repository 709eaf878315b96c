"""Makes one kernel call after another fail under strace, and judges what pmutop then says."""
import collections
import json
import re
from dataclasses import dataclass

import pytest

# An error that each call can really give.
ERRORS = {
    "perf_event_open": "EMFILE", "bpf": "ENOMEM", "mmap": "ENOMEM", "ioctl": "EINVAL",
    "read": "EIO", "pread64": "EIO", "write": "ENOSPC", "openat": "EMFILE", "openat2": "EMFILE",
    "newfstatat": "ENOMEM", "getdents64": "EIO", "readlink": "ENOMEM", "fcntl": "EMFILE",
    "clock_gettime": "EPERM", "clock_getres": "EINVAL", "ppoll": "ENOMEM", "poll": "ENOMEM",
    "epoll_create1": "EMFILE", "epoll_ctl": "ENOSPC", "eventfd2": "EMFILE", "signalfd4": "EMFILE",
    "socketpair": "EMFILE", "sendto": "ENOBUFS", "recvfrom": "ENOMEM", "clone": "EAGAIN",
    "clone3": "EAGAIN", "memfd_create": "EMFILE", "pidfd_open": "EMFILE", "fsync": "EIO",
    "prlimit64": "EPERM", "ftruncate": "EIO", "rename": "ENOSPC", "pipe2": "EMFILE",
}
ROUND = {"cycles": 4, "instructions": 10, "cache-references": 4, "cache-misses": 1,
         "branches": 5, "branch-misses": 1}
RATIOS = {"ipc": 2.5, "cache_miss_percent": 25, "branch_miss_percent": 20}


@dataclass(frozen=True)
class Fault:
    call: str
    number: int  # which call of that name, from 1
    example: str = ""
    lasting: bool = False

    def prefix(self, log="/dev/null", follow=True):
        """Following reaches other threads too, and lets strace stop at this call alone."""
        follow &= self.call != "write"  # the other thread's, to an eventfd, cannot fail
        when = f"{self.number}{'+' if self.lasting else ''}"
        return ["strace", *(["-f", "--seccomp-bpf"] if follow else []), "-o", log,
                "-e", f"trace={self.call}",
                "-e", f"inject={self.call}:error={ERRORS[self.call]}:when={when}"]


def tracer(log):
    return ["strace", "-y", "-s", 0, "-o", log, "-e", "trace=" + ",".join(f"?{c}" for c in ERRORS)]


def kinds_of_call(log):
    """The faults that a traced run offers, by the kind of call: its name, file and command."""
    counts, kinds, in_main = collections.Counter(), collections.defaultdict(list), False
    for line in log.read_text().splitlines():
        call = line.partition("(")[0]
        counts[call] += 1
        in_main |= "F_GETFD" in line
        if in_main and call in ERRORS:
            words = re.findall(r'"/[^"]*"|<[^>]*>|\(BPF_\w+|PERF_EVENT_IOC_\w+|PERF_COUNT_\w+|'
                               r"TC\w+|TIOC\w+|F_[GSD]\w+", line.rpartition(" = ")[0])
            kind = re.sub(r"\d+", "", " ".join([call, *words]))
            kinds[kind].append(Fault(call, counts[call], line[:200]))
    return kinds


def assert_true_numbers(report, rounds=None):
    """The row of `known` has its ratios or says why not. With `rounds`, its counts too."""
    for row in report["rows"]:
        if not row.get("command", "").startswith("["):
            assert (row["cpu_seconds"] or 0) <= report["seconds"] + 0.5, row
        if row.get("command") != "known":
            continue
        for name, value in row["metrics"].items():
            assert (value is None) == (name in row["missing"]), row
            if name in RATIOS and value is not None:
                assert value == pytest.approx(RATIOS[name], rel=0.1), (name, row)
        for name, event in row["events"].items():
            if rounds and event.get("coverage", 0) >= 0.999:
                assert event["count"] == ROUND[name] * rounds, (name, row)


def assert_clear_end(status, message):
    assert status in (0, 1), (status, message)
    assert status == 0 or re.search(r"pmutop: \S", message), message


def read_reports(path):
    lines = path.read_text().splitlines() if path.exists() else []
    return [json.loads(line) for line in lines]
