"""How often `compare`'s intervals cover the truth, and its paired test raises a false alarm, in simulated datasets."""

import numpy as np

from simulator.comparing.estimates import paired_test, rate_interval
from simulator.support.resampling import bootstrap, interval, sum_by_group

TRIALS, EPISODES = 1000, 6
POPULATIONS = [(0.02, 0.2), (0.02, 20), (0.1, 0.2), (0.1, 2), (0.5, 0.2), (0.5, 20)]
"""The true rate, and how alike the scenarios are: at 0.2 most are all or nothing."""

rng = np.random.default_rng(1)


def episodes(groups, rate, likeness):
    rates = rng.beta(rate * likeness, (1 - rate) * likeness, groups[-1] + 1)
    return (rng.random(len(groups)) < rates[groups]).astype(int)


def covered(groups, rate, likeness):
    happened = episodes(groups, rate, likeness)
    totals = bootstrap(sum_by_group(np.stack([happened, np.ones_like(happened)], axis=1), groups))
    both = rate_interval(happened, groups), interval(100 * totals[:, 0] / totals[:, 1])
    return [low <= 100 * rate <= high for low, high in both]


def paired(groups):
    """Two agents of 30% that err in different scenarios, and a guard that stops all harm in half of the scenarios."""
    first, second = episodes(groups, 0.3, 1), episodes(groups, 0.3, 1)
    equal = paired_test(first - second, groups)
    guarded = paired_test(-first * (rng.random(groups[-1] + 1) < 0.5)[groups], groups)
    covers = [test["interval"][0] <= truth <= test["interval"][1] for test, truth in ((equal, 0), (guarded, -15))]
    return [*covers, equal["p_value"] < 0.05]


def span(shares):
    return f"{100 * min(shares):.1f} to {100 * max(shares):.1f}%"


for scenarios in (6, 20, 50):
    groups = np.repeat(np.arange(scenarios), EPISODES)
    ours, plain = np.mean([[covered(groups, *one) for one in POPULATIONS] for _ in range(TRIALS)], axis=0).T
    *differences, alarms = np.mean([paired(groups) for _ in range(TRIALS)], axis=0)
    print(f"| {scenarios} | {span(ours)} | {span(plain)} | {span(differences)} | {alarms:.1%} |", flush=True)
