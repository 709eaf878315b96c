"""A few seconds of `make soak`, with faster keys, under the sanitizers."""
import pytest

from harness.soak import soak


@pytest.mark.bpf
def test_random_keys_and_churn_give_no_crash_or_leak(box):
    for monkey in soak(box, seconds=6, seed=1, pace=0.03, asan=True):
        monkey.quit()
