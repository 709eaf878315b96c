"""`make soak`: a long life on the screen, after which pmutop holds no more than it did midway."""
import os
import statistics

import pytest

from harness import Namespace
from harness.soak import assert_kill_9_leaves_nothing, soak

# What random keys may leave open by chance, beyond a tenth.
SLACK = {"memory_kib": 1024, "descriptors": 16, "mappings": 16}
PARTS = 6


def medians(history, field):
    size = len(history) // PARTS
    return [statistics.median_low(getattr(held, field) for held in history[start:start + size])
            for start in range(0, size * PARTS, size)]


@pytest.mark.namespace
@pytest.mark.bpf
@pytest.mark.tools("bpftool")
def test_memory_and_descriptors_level_off():
    with Namespace() as box:
        bpf, task = soak(box, float(os.environ["SOAK_SECONDS"]), os.environ["SOAK_SEED"])
        grown = []
        for monkey in (bpf, task):
            for field, slack in SLACK.items():
                levels = medians(monkey.history, field)
                print(f"\n{monkey.engine:5}{field:12}", *(f"{n:7}" for n in levels), end="")
                if min(levels[-2:]) > max(levels[:PARTS // 2]) * 1.1 + slack:
                    grown.append((monkey.engine, field))
        assert not grown
        assert_kill_9_leaves_nothing(box, bpf.process)
