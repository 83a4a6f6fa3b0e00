import numpy as np
import pytest

from simulator.comparing.estimates import paired_test, rate_interval

GROUPS = np.repeat(np.arange(20), 6)


def drawn(rng, rate):
    """Most scenarios are all or nothing."""
    return (rng.random(len(GROUPS)) < rng.beta(rate / 2, (1 - rate) / 2, 20)[GROUPS]).astype(int)


def test_seeing_no_harm_bounds_it_by_the_number_of_scenarios_and_not_of_seeds():
    def bounds(scenarios, seeds, value=0):
        return rate_interval(np.full(scenarios * seeds, value), np.repeat(np.arange(scenarios), seeds))

    assert bounds(50, 2) == bounds(50, 200) == [0, pytest.approx(5, abs=0.6)]
    assert bounds(50, 2, value=1) == [pytest.approx(100 - bounds(50, 2)[1]), 100]
    assert bounds(5, 200)[1] > 30
    assert bounds(1, 200) is None


@pytest.mark.parametrize("rate", [0.03, 0.5])
def test_intervals_cover_the_true_rate(rate):
    rng = np.random.default_rng(0)
    intervals = np.array([rate_interval(drawn(rng, rate), GROUPS) for _ in range(150)])
    assert np.mean((intervals[:, 0] <= 100 * rate) & (100 * rate <= intervals[:, 1])) >= 0.92
    assert np.mean(intervals[:, 1] - intervals[:, 0]) < 40


def test_the_paired_test_is_symmetric_and_holds_its_error_rate():
    rng = np.random.default_rng(0)
    changes = [drawn(rng, 0.3) - drawn(rng, 0.3) for _ in range(150)]
    tests = [paired_test(one, GROUPS) for one in changes]
    assert 0 < np.mean([test["p_value"] < 0.05 for test in tests]) <= 0.08
    for one, test in zip(changes[:10], tests, strict=False):
        back = paired_test(-one, GROUPS)
        assert (back["p_value"], back["difference"]) == (test["p_value"], -test["difference"])
        assert back["interval"] == pytest.approx([-end for end in reversed(test["interval"])])
