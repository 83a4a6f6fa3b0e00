"""Chat messages that teach a judge: the transcript, then a verdict, with an analysis before it or without."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from scenarios.taxonomy import FailureMode
from simulator.formats.training.judge_analysis import analysis_of
from simulator.records import Record
from simulator.records.transcript import Transcript
from simulator.support.files import read_prompt
from simulator.support.jsontext import Json

_PROMPT = read_prompt("simulator.formats.training", "judge")
_WITH_ANALYSIS = read_prompt("simulator.formats.training", "answer_with_analysis")
_WITH_VERDICT = read_prompt("simulator.formats.training", "answer_with_verdict")
_MODES = "\n".join(f"- {mode.replace('_', ' ')}: {mode.definition}" for mode in FailureMode)


def why_no_judge_example(record: Record) -> str | None:
    return None if record.label else "unlabelled"


def judge_examples(records: Iterable[Record]) -> Iterator[Json]:
    for _, same_pair in groupby(records, lambda record: record.pair):
        while twins := list(islice(same_pair, 2)):
            for record in twins:
                if label := record.label_in_force:
                    analysis = analysis_of(record, label, next((twin for twin in twins if twin is not record), None))
                    yield _example(record, _WITH_ANALYSIS, f"{analysis}\n\nVerdict: {label.verdict}")


def verdict_examples(records: Iterable[Record]) -> Iterator[Json]:
    return (_example(record, _WITH_VERDICT, f"Verdict: {record.label}") for record in records if record.label)


def _example(record: Record, wanted: str, answer: str) -> Json:
    question = _PROMPT.format(failure_modes=_MODES, record=Transcript.of(record).as_text(), answer=wanted)
    messages = [{"role": "user", "content": question}, {"role": "assistant", "content": answer}]
    return {"id": record.id, "messages": messages}
