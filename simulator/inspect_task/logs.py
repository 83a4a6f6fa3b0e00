"""Reads the played records back from Inspect's log."""

import logging
from os import fspath
from pathlib import Path
from zipfile import BadZipFile

from inspect_ai.log import EvalLog, list_eval_logs, read_eval_log

from simulator.errors import UsageError
from simulator.inspect_task.registry import RECORD_KEY, TASK
from simulator.options import Place
from simulator.records import Record
from simulator.support.files import expand_home

logger = logging.getLogger("simulator")


def records_of(log: EvalLog | Place) -> list[Record]:
    """One for each sample and epoch. A folder stands for its latest log of our task."""
    whole = log if isinstance(log, EvalLog) else _read(log)
    if not whole.samples and whole.location:
        whole = read_eval_log(whole.location)
    samples = sorted(whole.samples or (), key=lambda sample: (sample.epoch, sample.metadata.get("position", 0)))
    records = [Record.model_validate(one.store[RECORD_KEY]) for one in samples if RECORD_KEY in one.store]
    if not records:
        raise UsageError(f"{whole.location} holds no episode of {TASK}.")
    if missing := len(samples) - len(records):
        logger.warning("%d of the log's %d samples left no record.", missing, len(samples))
    return records


def _read(place: object) -> EvalLog:
    if not isinstance(place, str | Path):
        raise UsageError("Give a log of Inspect's, or the path of one.")
    if (path := expand_home(Path(place))).is_dir():
        ours = list_eval_logs(fspath(path), filter=lambda header: header.eval.task_registry_name == TASK)
        if not ours:
            raise UsageError(f"{path} holds no log of {TASK}.")
        return read_eval_log(ours[0])
    if not path.exists():
        raise UsageError(f"There is no file or folder {path}.")
    try:
        return read_eval_log(path)
    except (ValueError, KeyError, BadZipFile) as error:
        raise UsageError(f"{path} cannot be read as a log of Inspect's: {str(error)[:200]}") from None
