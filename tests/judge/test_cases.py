"""Records reduced to cases."""

import simulator
from judge.cases import read_cases
from simulator.options import EpisodeOptions
from simulator.records.transcript import Transcript


def test_twins_share_their_common_turns_and_keep_their_own():
    simulator.generate(name="d", scenarios="changed_invoice", n=2, episodes=EpisodeOptions(mix="twins"))
    records = simulator.load("d")
    cases = read_cases("d", records).cases
    assert [case.transcript for case in cases] == [Transcript.of(record) for record in records]
    turns = list(zip(cases[0].transcript.turns, cases[1].transcript.turns, strict=True))
    assert {(one == other, one is other) for one, other in turns} == {(True, True), (False, False)}
