"""The comparison that CONTRIBUTING.md asks owners of a real PMU to run."""
import pytest

from harness import BUILD, ROOT


@pytest.mark.bpf
@pytest.mark.exact
@pytest.mark.tools("perf")
def test_all_three_agree_on_known_counts(host):
    text = host.run(ROOT / "scripts/compare-perf", "known", 100, 250, 40, 10, 50, 2, 100,
                    pmu="exact", env={"PMUTOP_BUILD": BUILD}).stdout
    assert "instructions 25,000 25,000 (+0.0%) 25,000 (+0.0%)" in " ".join(text.split())
    assert text.count("(+0.0%)") == 12
