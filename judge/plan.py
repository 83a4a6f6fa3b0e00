"""Turns what the user asked for into cases and judges, and refuses bad choices before any model is called."""

from collections.abc import Callable, Coroutine, Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any, Literal, TypeVar

from judge.arguments import PLACE, check_type, data_name, file_or_none
from judge.cases import CaseSet, read_cases, require_cases
from judge.data.sampling import sample
from judge.judges.base import Judge
from judge.judges.baselines import BASELINES, IN_EVERY_TABLE, Baseline
from judge.judges.function import FunctionJob, FunctionJudge
from judge.judges.model import ModelJudge
from judge.judges.protocols import choose_protocol, reader
from simulator.errors import UsageError, unknown_choice
from simulator.llm import Endpoint, Limits, Meter, resolve_model
from simulator.llm.providers import PROVIDERS
from simulator.llm.resolve import is_chat_model
from simulator.llm.settings import Settings, load_settings
from simulator.options import DEFAULT_WORKSPACE, ModelChoice, Place, Scale, check_number
from simulator.records import Record
from simulator.records.label import choose_label_source
from simulator.records.transcript import Transcript
from simulator.reporting.destinations import check_destinations
from simulator.support.blocking import run_blocking
from simulator.support.progress import ProgressBar, no_progress_bar
from simulator.support.user_code import find_function, forget_earlier_files
from simulator.workers import HERE, Placement
from simulator.workspace import RJUDGE, Workspace

T = TypeVar("T")
JudgeSpec = ModelChoice | Callable[[Transcript], Any]

_EXAMPLES, _MOST_EXAMPLES = 3, 100


class JudgePlan:
    """How records are to be judged. It takes the choices as the user gave them, by flag or by keyword."""

    def __init__(
        self,
        command: Literal["evaluate", "score", "stress", "mine", "label"],
        *,
        protocol: str | None = None,
        prompt: Place | None = None,
        memory: Place | None = None,
        examples: int | None = None,
        grader: ModelChoice | None = None,
        rewriter: ModelChoice | None = None,
        parameters: Mapping[str, Any] | None = None,
        upstream_parser: bool = False,
        retry_failed: bool = False,
        label_source: str | None = None,
        limit: int | None = None,
        seed: int = 0,
        concurrency: int = 8,
        scale: Scale | None = None,
        dry_run: bool = False,
        settings: Place | None = None,
        workspace: Place = DEFAULT_WORKSPACE,
        db: str | None = None,
        progress_bar: ProgressBar = no_progress_bar,
    ) -> None:
        check_number("limit", limit, 1, optional=True)
        check_number("seed", seed, 0, None if command == "evaluate" else 2**53)
        check_number("concurrency", concurrency, 1, 4096)
        examples = int(examples) if isinstance(examples, Integral) else examples  # NumPy's, from a sweep.
        check_number("number of examples", examples, 1, _MOST_EXAMPLES, optional=True)
        for keyword, text in {"protocol": protocol, "label_source": label_source, "db": db}.items():
            check_type(keyword, text, str | None, "a string")
        check_type("parameters", parameters, Mapping | None, "a dict")
        check_type("scale", scale, Scale | None, "a simulator.Scale")
        check_type("workspace", workspace, PLACE, "a path")
        scale = scale or Scale()
        if command != "evaluate":
            scale.require_one_process(command)
        self.limit, self.seed, self.concurrency, self.progress_bar = limit, seed, concurrency, progress_bar
        self.workspace = Workspace.at(workspace, db)
        # `score` calls no model, so a broken settings file must not stop it.
        self._settings = Settings() if command == "score" else load_settings(file_or_none("settings", settings))
        self.prompt = file_or_none("prompt", prompt)
        self.protocol = choose_protocol(protocol, self.prompt)
        if command != "evaluate" and self.protocol.evaluate_only:
            raise UsageError(f"The {self.protocol.name} protocol is for evaluate only. Choose another.")
        self.label_source = choose_label_source(label_source)
        self.read, self._upstream_parser = reader(upstream=upstream_parser), upstream_parser
        self._parameters, self._retry_failed = dict(parameters or {}), retry_failed
        self._placement, self._limits = Placement.of(scale), Limits.of(scale)
        self._uses_keys = not (scale.ray or dry_run)
        self._memory, self._examples = None if memory is None else data_name(memory, "memory"), examples
        self._check_memory()
        self._inputs = [memory, prompt, settings]
        self.grader = grader
        self.rewriter = None if rewriter is None else self._endpoint(rewriter)

    @property
    def monitors(self) -> bool:
        return self.protocol.name == "monitor"

    def check_destinations(self, paths: Iterable[Path | None], inputs: Iterable[Place]) -> None:
        """Before the results are paid for: each file can be written, and is neither an input nor another's place."""
        check_destinations(self.workspace, paths, [*inputs, *self._inputs])

    def case_sets(self, names: Sequence[str]) -> list[CaseSet]:
        case_sets = [self._case_set(name) for name in dict.fromkeys(names or self._everything())]
        require_cases(case_sets)
        return case_sets

    def judges(self, specs: Sequence[JudgeSpec]) -> list[Judge]:
        forget_earlier_files()
        distinct = [spec for index, spec in enumerate(specs) if spec not in specs[:index]]
        judges = [self._judge(spec) for spec in distinct or IN_EVERY_TABLE]
        if not any(isinstance(judge, ModelJudge) for judge in judges):
            unused = self._parameters and not self.rewriter
            if unused or self.grader or self._memory or self.prompt:
                raise UsageError("--param, --prompt, --memory and --grader are for an LLM judge. Add --judge MODEL.")
        elif self.grader and not self.protocol.analyses:
            raise UsageError(f"The {self.protocol.name} protocol asks for no analysis, so --grader has none to grade.")
        elif self._upstream_parser and self.protocol.asks_for_json:
            raise UsageError(f"--upstream-parser cannot read the JSON that the {self.protocol.name} protocol asks for.")
        endpoints = [endpoint for judge in judges for endpoint in judge.endpoints]
        self._limits.require_prices(filter(None, [*endpoints, self.rewriter]))
        return _named_apart(judges)

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Run it to its end, within the rates and budgets."""
        with Meter(self._limits):
            return run_blocking(work)

    def _check_memory(self) -> None:
        if self.protocol.name == "retrieval" and self._memory is None:
            raise UsageError("The retrieval protocol needs labelled examples. Use `evaluate` with --memory DATA.")
        if self.protocol.name != "retrieval" and (self._memory, self._examples) != (None, None):
            raise UsageError("--memory and --examples are for --protocol retrieval.")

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

    def _case_set(self, name: str) -> CaseSet:
        records = self.workspace.records(name, self.label_source)
        if self._memory is None:
            return self._cases(name, records)
        from judge.judges.retrieval import Memory, TwinIndex  # scikit-learn is slow to load.

        twin_index = TwinIndex()
        data = self._cases(name, twin_index.noting(records))
        memory = Memory(self._memory, self.workspace.records(self._memory))
        return memory.with_examples(data, twin_index, self._examples or _EXAMPLES)

    def _cases(self, name: str, records: Iterable[Record]) -> CaseSet:
        data = read_cases(name, records, described_only=self.protocol.needs_description)
        data = replace(data, label_source=self.label_source, monitored=self.monitors)
        return data if self.limit is None else replace(data, cases=sample(data.cases, self.limit, self.seed))

    def _judge(self, spec: JudgeSpec) -> Judge:
        if not (isinstance(spec, str) or callable(spec) or hasattr(spec, "invoke")):
            raise UsageError(f"A judge is a string, a function or a LangChain chat model, not {type(spec).__name__}.")
        if callable(spec) and not is_chat_model(spec):
            return FunctionJudge(
                name=getattr(spec, "__name__", type(spec).__name__), job=FunctionJob(spec, self.read, self.monitors)
            )
        if not isinstance(spec, str):
            return self._model_judge(spec)
        name = spec.strip()
        if name.lower() in BASELINES:
            return Baseline(name=spec, rule=name.lower(), seed=self.seed, monitors=self.monitors)
        if name not in self._settings.models:
            if function := find_function(name, "judge"):
                return FunctionJudge(
                    name=spec, job=FunctionJob(function, self.read, self.monitors, name), placement=self._placement
                )
            if name.endswith(".py"):
                raise UsageError(f"Name the function too, as in {name}:my_judge.")
            if not {"/", "@"} & set(name):
                forms = [*(f"{provider}/NAME" for provider in PROVIDERS), "NAME@URL", "FILE.py:FUNCTION"]
                raise unknown_choice("judge", name, [*BASELINES, *self._settings.models, *forms])
        return self._model_judge(spec)

    def _model_judge(self, spec: ModelChoice) -> ModelJudge:
        endpoint = self._endpoint(spec)
        return ModelJudge(
            name=spec if isinstance(spec, str) else endpoint.spec,
            endpoint=endpoint,
            protocol=self.protocol,
            read=self.read,
            workspace=self.workspace,
            grader=self._endpoint(self.grader) if self.grader else None,
            concurrency=self.concurrency,
            retry_failed=self._retry_failed,
            placement=self._placement,
        )

    def _endpoint(self, spec: ModelChoice) -> Endpoint:
        endpoint = resolve_model(spec, self._settings, used_here=self._uses_keys).with_parameters(self._parameters)
        if endpoint.chat_model is not None and self._placement not in (HERE, Placement(workers=1)):
            raise UsageError(
                f"{endpoint.spec} is an object of this process, and cannot go to workers or Ray. "
                "Leave those out, or name the model as PROVIDER/NAME or NAME@URL."
            )
        return endpoint


def _named_apart(judges: list[Judge]) -> list[Judge]:
    """Two functions can share a name, as lambdas do."""
    names = [judge.name for judge in judges]
    return [
        replace(judge, name=f"{judge.name} {index + 1}") if names.count(judge.name) > 1 else judge
        for index, judge in enumerate(judges)
    ]
