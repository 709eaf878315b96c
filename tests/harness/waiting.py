"""Tests wait for conditions. The timeout only ends a test that would otherwise hang."""
import os
import time

TIMEOUT = float(os.environ.get("PMUTOP_TEST_TIMEOUT", 90))


class Deadline:
    def __init__(self, timeout=None):
        self.end = time.monotonic() + (TIMEOUT if timeout is None else timeout)

    def left(self):
        return max(self.end - time.monotonic(), 0)


def wait_until(condition, what="the condition", timeout=None):
    """Polls `condition` and returns its first true result."""
    deadline = Deadline(timeout)
    while not (result := condition()):
        assert deadline.left(), f"timed out waiting for {what}"
        time.sleep(0.01)
    return result
