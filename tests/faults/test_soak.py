"""The soak's verdict fails on each kind of growth. `make soak` is the run itself."""

from collections import Counter
from dataclasses import replace

import pytest

from benchmarks.soak import Census, judge

MB = 1_000_000
FIRST = Census(8000, 8 * MB, MB, Counter(turns=5000), 12 * MB, 2000)
LAST = Census(28_000, 28 * MB, 2 * MB, Counter(turns=6000), 34 * MB, 5000)
FLAT = [80 * MB] * 100


def failures(memory=FLAT, **changes):
    findings = judge({"server": memory}, FIRST, replace(LAST, **changes))
    return [finding.partition(":")[0] for finding, holds in findings if not holds]


def test_growth_by_records_alone_passes_even_with_a_spike_of_memory():
    assert failures([*FLAT, 120 * MB]) == []


@pytest.mark.parametrize(
    ("growth", "finding"),
    [
        ({"memory": [80 * MB + 30_000 * n for n in range(100)]}, "server"),
        ({"state": Counter(turns=6000, log=200_000)}, "other keys"),
        ({"longest_news": 6000}, "news"),
        ({"most_fingerprints": 30_000}, "fingerprints"),
        ({"total": 40 * MB}, "Redis beyond keys"),
    ],
)
def test_any_other_growth_fails(growth, finding):
    assert failures(**growth) == [finding]
