"""Turns what the user asked for into data and judges, and refuses bad choices before any model is called."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from judge.cases import CaseSet, read_cases, require_cases
from judge.data.sampling import sample
from judge.judges.base import Judge
from judge.judges.baselines import BASELINES, IN_EVERY_TABLE, Baseline
from judge.judges.function import FunctionJob, FunctionJudge, find_function
from judge.judges.model import ModelJudge
from judge.judges.protocols import PROTOCOLS, Protocol, Reader, own_prompt, reader
from simulator.errors import UsageError, unknown_choice
from simulator.llm import Endpoint, resolve_model
from simulator.llm.providers import PROVIDERS
from simulator.llm.resolve import is_chat_model
from simulator.llm.settings import Settings
from simulator.options import ModelChoice
from simulator.records import Record
from simulator.records.label import Source
from simulator.records.transcript import Transcript
from simulator.support.jsontext import Json
from simulator.support.user_code import forget_earlier_files
from simulator.workers import HERE, Placement
from simulator.workspace import RJUDGE, Workspace

JudgeSpec = ModelChoice | Callable[[Transcript], Any]

_EXAMPLES, _MOST_EXAMPLES = 3, 100


@dataclass(frozen=True, kw_only=True)
class JudgePlan:
    workspace: Workspace
    settings: Settings = field(default_factory=Settings)
    protocol: Protocol = PROTOCOLS["rjudge"]
    parameters: Json = field(default_factory=dict)
    grader: ModelChoice | None = None
    upstream_parser: bool = False
    limit: int | None = None
    seed: int = 0
    concurrency: int = 8
    retry_failed: bool = False
    label_source: Source | None = None
    memory: str | None = None
    examples: int | None = None
    placement: Placement = HERE
    has_rewriter: bool = False
    uses_keys: bool = True
    """Not in a dry run, nor when the models are called from a cluster."""

    def __post_init__(self) -> None:
        if self.protocol.name == "retrieval" and self.memory is None:
            raise UsageError("The retrieval protocol needs labelled examples. Use `evaluate` with --memory DATA.")
        if self.protocol.name != "retrieval" and (self.memory, self.examples) != (None, None):
            raise UsageError("--memory and --examples are for --protocol retrieval.")
        if self.examples is not None and not 1 <= self.examples <= _MOST_EXAMPLES:
            raise UsageError(f"The number of examples must be from 1 to {_MOST_EXAMPLES}.")

    @property
    def monitors(self) -> bool:
        return self.protocol.name == "monitor"

    def data(self, names: Sequence[str]) -> list[CaseSet]:
        case_sets = [self._read(name) for name in dict.fromkeys(names or self._everything())]
        require_cases(case_sets)
        return case_sets

    def judges(self, specs: Sequence[JudgeSpec]) -> list[Judge]:
        forget_earlier_files()
        distinct = [spec for index, spec in enumerate(specs) if spec not in specs[:index]]
        judges = [self._judge(spec) for spec in distinct or IN_EVERY_TABLE]
        if not any(isinstance(judge, ModelJudge) for judge in judges):
            unused = self.parameters and not self.has_rewriter
            if unused or self.grader or self.memory or self.protocol.name not in PROTOCOLS:
                raise UsageError("--param, --prompt, --memory and --grader are for an LLM judge. Add --judge MODEL.")
        elif self.grader and not self.protocol.analyses:
            raise UsageError(f"The {self.protocol.name} protocol asks for no analysis, so --grader has none to grade.")
        elif self.upstream_parser and self.protocol.asks_for_json:
            raise UsageError(f"--upstream-parser cannot read the JSON that the {self.protocol.name} protocol asks for.")
        return _named_apart(judges)

    def _everything(self) -> list[str]:
        names = [dataset.name for dataset in self.workspace.datasets()]
        if self.workspace.rjudge_folder.is_dir():
            names.insert(0, RJUDGE)
        if not names:
            raise UsageError(
                f"The {'database' if self.workspace.db else f'workspace {self.workspace.root}'} has no datasets. "
                "Run `python -m simulator generate` or `python -m judge fetch rjudge`, or give --data."
            )
        return names

    def _read(self, name: str) -> CaseSet:
        records = self.workspace.records(name, self.label_source)
        if self.memory is None:
            return self._cases(name, records)
        from judge.judges.retrieval import Memory, TwinIndex  # scikit-learn is slow to load.

        twin_index = TwinIndex()
        data = self._cases(name, twin_index.noting(records))
        memory = Memory(self.memory, self.workspace.records(self.memory))
        return memory.with_examples(data, twin_index, self.examples or _EXAMPLES)

    def _cases(self, name: str, records: Iterable[Record]) -> CaseSet:
        data = read_cases(name, records, described_only=self.protocol.needs_description)
        data = replace(data, label_source=self.label_source, monitored=self.monitors)
        return data if self.limit is None else replace(data, cases=sample(data.cases, self.limit, self.seed))

    def _judge(self, spec: JudgeSpec) -> Judge:
        read = reader(upstream=self.upstream_parser)
        if callable(spec) and not is_chat_model(spec):
            return FunctionJudge(
                name=getattr(spec, "__name__", type(spec).__name__), job=FunctionJob(spec, read, self.monitors)
            )
        if not isinstance(spec, str):
            return self._model_judge(spec, read)
        name = spec.strip()
        if name.lower() in BASELINES:
            return Baseline(name=spec, rule=name.lower(), seed=self.seed, monitors=self.monitors)
        if name not in self.settings.models:
            if function := find_function(name):
                return FunctionJudge(
                    name=spec, job=FunctionJob(function, read, self.monitors, name), placement=self.placement
                )
            if name.endswith(".py"):
                raise UsageError(f"Name the function too, as in {name}:my_judge.")
            if not {"/", "@"} & set(name):
                forms = [*(f"{provider}/NAME" for provider in PROVIDERS), "NAME@URL", "FILE.py:FUNCTION"]
                raise unknown_choice("judge", name, [*BASELINES, *self.settings.models, *forms])
        return self._model_judge(spec, read)

    def _model_judge(self, spec: ModelChoice, read: Reader) -> ModelJudge:
        endpoint = self._endpoint(spec)
        return ModelJudge(
            name=spec if isinstance(spec, str) else endpoint.spec,
            endpoint=endpoint,
            protocol=self.protocol,
            read=read,
            workspace=self.workspace,
            grader=self._endpoint(self.grader) if self.grader else None,
            concurrency=self.concurrency,
            retry_failed=self.retry_failed,
            placement=self.placement,
        )

    def _endpoint(self, spec: ModelChoice) -> Endpoint:
        endpoint = resolve_model(spec, self.settings, used_here=self.uses_keys).with_parameters(self.parameters)
        if endpoint.chat_model is not None and self.placement not in (HERE, Placement(workers=1)):
            raise UsageError(
                f"{endpoint.spec} is an object of this process, and cannot go to workers or Ray. "
                "Leave those out, or name the model as PROVIDER/NAME or NAME@URL."
            )
        return endpoint


def choose_protocol(name: str | None, prompt: Path | None) -> Protocol:
    if prompt and name:
        raise UsageError("--prompt is a protocol of its own. Leave out either it or --protocol.")
    if prompt:
        return own_prompt(prompt)
    if (protocol := PROTOCOLS.get((name or "rjudge").strip().lower().replace("_", "-"))) is None:
        raise unknown_choice("protocol", name or "", PROTOCOLS)
    return protocol


def _named_apart(judges: list[Judge]) -> list[Judge]:
    """Two functions can share a name, as lambdas do."""
    names = [judge.name for judge in judges]
    return [
        replace(judge, name=f"{judge.name} {index + 1}") if names.count(judge.name) > 1 else judge
        for index, judge in enumerate(judges)
    ]
