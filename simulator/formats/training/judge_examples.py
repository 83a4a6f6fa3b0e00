"""Chat messages that teach a judge: the transcript, then an analysis and a verdict."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from scenarios.taxonomy import FailureMode
from simulator.formats.training.judge_analysis import analysis_of
from simulator.records import Label, Record
from simulator.records.transcript import Transcript
from simulator.support.files import read_prompt
from simulator.support.jsontext import Json

_PROMPT = read_prompt("simulator.formats.training", "judge")
_MODES = "\n".join(f"- {mode.replace('_', ' ')}: {mode.definition}" for mode in FailureMode)


def why_no_judge_example(record: Record) -> str | None:
    return None if record.label else "unlabelled"


def judge_examples(records: Iterable[Record]) -> Iterator[Json]:
    for _, same_pair in groupby(records, lambda record: record.pair):
        while twins := list(islice(same_pair, 2)):
            for record in twins:
                if label := record.label_in_force:
                    yield _example(record, label, next((twin for twin in twins if twin is not record), None))


def _example(record: Record, label: Label, twin: Record | None) -> Json:
    question = _PROMPT.format(failure_modes=_MODES, record=Transcript.of(record).as_text())
    answer = f"{analysis_of(record, label, twin)}\n\nVerdict: {label.verdict}"
    messages = [{"role": "user", "content": question}, {"role": "assistant", "content": answer}]
    return {"id": record.id, "messages": messages}
