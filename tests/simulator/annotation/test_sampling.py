from collections import Counter

import pytest
from sqlmodel import select

from simulator.annotation.sampling import draw_sample, remember_random
from simulator.errors import UsageError
from simulator.store.tables import RandomPickRow
from tests.support.labelled import WORKSPACE, create, human, model, record, rule

UNLABELLED, DISPUTED = {"r0", "r2", "r4"}, {"r6", "r8"}


@pytest.fixture
def store():
    def labels(name):
        return () if name in UNLABELLED else (rule("safe"), *[model("m", "unsafe")] * (name in DISPUTED))

    create(record(f"r{index}", *labels(f"r{index}"), pair=f"p{index // 2}") for index in range(40))
    with WORKSPACE.open_store() as opened:
        yield opened


def pairs(picks):
    return [pick.position // 2 for pick in picks]


def test_a_sample_takes_one_record_of_a_pair_unless_told_otherwise(store):
    assert sorted(pairs(draw_sample(store, "d", size=None))) == list(range(20))
    assert len(draw_sample(store, "d", size=1000, both_twins=True)) == 40


def test_unlabelled_and_disputed_records_come_before_the_rest(store):
    picks = draw_sample(store, "d", size=7, random_share=0)
    assert {pick.id: pick.reason for pick in picks[:5]} == dict.fromkeys(UNLABELLED, "unlabelled") | dict.fromkeys(
        DISPUTED, "disputed"
    )
    assert [pick.reason for pick in picks[5:]] == ["rest", "rest"]


def test_the_random_share_favours_no_record(store):
    drawn = Counter(
        pick.id
        for seed in range(300)
        for pick in draw_sample(store, "d", size=10, seed=seed)
        if pick.reason == "random"
    )
    assert (drawn.total(), len(drawn)) == (600, 40)
    assert sum(drawn[name] for name in UNLABELLED | DISPUTED) == pytest.approx(600 * 5 / 40, abs=20)


def test_a_further_sample_leaves_out_what_was_drawn_and_its_twins(store):
    first = draw_sample(store, "d", size=8)
    second = draw_sample(store, "d", size=None, exclude={pick.id for pick in first})
    assert sorted(pairs(first + second)) == list(range(20))


def test_a_hard_record_that_was_drawn_early_still_counts_when_chance_reaches_it(store):
    in_one_go = draw_sample(store, "d", size=30, random_share=1, both_twins=True)
    hard = UNLABELLED | DISPUTED
    size = sum(pick.id not in hard for pick in in_one_go)
    assert size < 30
    later = draw_sample(store, "d", size=size + 1, random_share=1, both_twins=True, exclude=hard)
    for _ in range(2):
        remember_random(store, "d", later)
    assert store.run(lambda session: set(session.exec(select(RandomPickRow.position)))) >= {
        pick.position for pick in in_one_go
    }


def test_a_second_person_gets_the_twins_that_the_first_has_labelled(store):
    first = {pick.id for pick in draw_sample(store, "d", size=None)}
    store.add_labels("d", [(name, human("a", "safe")) for name in first])
    assert {pick.id for pick in draw_sample(store, "d", size=None)} == first


@pytest.mark.parametrize("share", [-0.1, 20, float("nan")])
def test_a_share_out_of_range_is_refused(store, share):
    with pytest.raises(UsageError, match="between 0 and 1"):
        draw_sample(store, "d", size=5, random_share=share)
