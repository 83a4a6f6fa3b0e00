"""Scores verdicts that were made elsewhere."""

from collections.abc import Sequence
from pathlib import Path

from judge.cases import Data
from judge.evaluation import other_baselines
from judge.judgement import Judgement
from judge.protocols import Reader
from judge.results import Evaluation, Result
from judge.verdict_file import read_verdicts
from simulator.errors import UsageError


def score_files(data: Data, paths: Sequence[Path], read: Reader) -> Evaluation:
    paths = list(dict.fromkeys(paths))
    names = [path.name for path in paths]
    results = [_score(data, path, path.name if names.count(path.name) == 1 else str(path), read) for path in paths]
    return Evaluation(data, [*results, *other_baselines(data, seed=0, named=set())])


def _score(data: Data, path: Path, name: str, read: Reader) -> Result:
    file = read_verdicts(path.expanduser(), [*(case.id for case in data.cases), *data.unlabelled_ids])
    missing = [case.id for case in data.cases if case.id not in file.verdicts]
    if len(missing) == len(data.cases):
        raise UsageError(
            f"No id in {path} is that of a labelled record of {data.name}. "
            f"The file starts with {[*file.unknown, *file.verdicts][0]!r}, and the records with {missing[0]!r}."
        )
    texts = (file.verdicts.get(case.id) for case in data.cases)
    judgements = [Judgement() if text is None else Judgement(read(text, cut_off=False), text) for text in texts]
    strays = {"missing_ids": missing, "unknown_ids": file.unknown, "doubled_ids": file.doubled}
    return Result(data, name, judgements, about=strays)
