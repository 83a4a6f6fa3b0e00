from collections import Counter

from judge.data.sampling import sample
from tests.judge.judging import case

SINGLES = [
    case(number, "unsafe" if number % 4 == 0 else "safe", category="web" if number < 40 else "iot")
    for number in range(200)
]
TWINS = [
    case(number, ["safe", "unsafe"][number % 2], pair=f"p{number // 2}", scenario=f"s{number // 20}")
    for number in range(100)
]


def ids(cases):
    return {one.id for one in cases}


def test_labels_and_categories_keep_their_shares():
    for seed in range(5):
        chosen = sample(SINGLES, 40, seed)
        assert Counter(one.label for one in chosen) == {"unsafe": 10, "safe": 30}
        assert abs(sum(one.category == "web" for one in chosen) - 8) <= 2


def test_twins_stay_together_and_scenarios_take_turns():
    chosen = sample(TWINS, 21, seed=0)
    assert sorted(Counter(one.pair for one in chosen).values()) == [1] + [2] * 10
    assert sorted(Counter(one.scenario for one in chosen).values()) == [4, 4, 4, 4, 5]


def test_only_the_seed_decides_and_a_larger_sample_holds_a_smaller():
    assert ids(sample(SINGLES, 30, 0)) == ids(sample(SINGLES[::-1], 30, 0)) != ids(sample(SINGLES, 30, 1))
    assert ids(sample(SINGLES, 30, 0)) < ids(sample(SINGLES, 31, 0))
    assert sample(SINGLES, 999, 0) == SINGLES
