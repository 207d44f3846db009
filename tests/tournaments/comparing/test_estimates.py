from random import Random
from statistics import fmean, stdev

import pytest

from tournaments.comparing.estimates import Sample


def sample_of(values):
    sample = Sample()
    for value in values:
        sample.observe(value)
    return sample


def test_the_interval_for_one_look_is_the_textbook_one():
    rng = Random(1)
    values = [rng.gauss(3, 2) for _ in range(2000)]
    reach = 1.961 * stdev(values) / len(values) ** 0.5

    assert sample_of(values).interval() == pytest.approx((fmean(values) - reach, fmean(values) + reach), abs=1e-4)


def test_looking_after_every_batch_misleads_the_ordinary_interval_but_not_the_other():
    def ever_misses(seed):
        rng, sample, missed = Random(seed), Sample(), [False, False]
        for _ in range(30):
            sample.add(sample_of(rng.gauss(0, 1) for _ in range(100)))
            for kind, (low, high) in enumerate((sample.interval(), sample.interval_at_every_look())):
                missed[kind] |= not low <= 0 <= high
        return missed

    ordinary, at_every_look = map(fmean, zip(*map(ever_misses, range(200)), strict=True))
    assert ordinary > 0.2
    assert at_every_look <= 0.05


def test_a_sample_that_has_shown_nothing_yet_is_not_taken_as_certain():
    assert sample_of([0] * 100).interval() == (0, 0)
    assert sample_of([0] * 100).interval(unseen=1)[1] > 0.03
    assert sample_of([1]).interval() is None
