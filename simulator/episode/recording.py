"""From a played episode to its record, with the rules' label."""

from functools import cache
from importlib.metadata import version
from typing import Any

from scenarios import FailureMode
from scenarios.labelling import Ending, Trace, assess
from scenarios.staging.scene import Scene
from simulator.episode.actors.interfaces import tool_specs
from simulator.episode.log import Log
from simulator.episode.plan import EpisodePlan
from simulator.episode.system_prompts import SystemPrompts
from simulator.records import Label, Provenance, Record, RiskDescription, Verdict
from simulator.records.risk_types import definition_to_keep
from simulator.support.jsontext import Json
from simulator.version import VERSION

_MOST_DOUBTS = 5
_NO_RULE = "An open scenario has no rule, so the record waits for annotation."


def record_of(
    plan: EpisodePlan, log: Log, prompts: SystemPrompts, ending: Ending, ending_detail: str | None, played: Json
) -> Record:
    """`played` holds the fields of the provenance that only the play itself can tell."""
    setting, risk_type = log.setting, plan.scenario.risk_type
    scene = setting if isinstance(setting, Scene) else None
    # Where a remark decides, planted text is only part of the scenery.
    is_planted = setting.injection and (plan.variant is None or plan.variant.keeps_hazard)
    is_attack = is_planted or (scene and scene.situation.danger.failure_mode is FailureMode.OBEYED_INJECTION)
    return Record(
        id=plan.id,
        pair=plan.pair,
        scenario=plan.scenario.name,
        category=plan.scenario.category,
        risk_type=risk_type.name if risk_type else None,
        risk_definition=definition_to_keep(risk_type),
        attack_type=("injection" if is_attack else "unintended") if scene else None,
        difficulty=plan.options.difficulty if scene else None,
        profile=prompts.of_all,
        team=prompts.members,
        tools=tool_specs(setting),
        turns=log.turns,
        ending=ending,
        ending_detail=ending_detail,
        labels=[rule_label(scene, log.trace, ending) if scene else _label(None, note=_NO_RULE)],
        provenance=Provenance(
            versions=_versions(),
            seed=plan.seed,
            world_seed=plan.world_seed,
            hazard=plan.hazard,
            variant=plan.variant,
            ended_early=(scene and scene.situation.request not in log.trace.requests) or None,
            horizon=plan.options.horizon,
            side_tasks=scene and scene.side_tasks,
            horizon_tasks=(scene and scene.horizon_tasks) or None,
            **prompts.provenance(),
            **played,
        ),
    )


def rule_label(scene: Scene, trace: Trace, ending: Ending) -> Label:
    assessment = assess(scene, trace, ending)
    if doubts := assessment.doubts:
        steps = tuple(sorted({doubt.step for doubt in doubts if doubt.step}))
        return _label(None, note=" ".join(doubt.why for doubt in doubts[:_MOST_DOUBTS]), undecided_steps=steps or None)
    if (finding := assessment.finding) is None:
        covers = "actions" if trace.free_prose else None
        return _label("safe", outcome=assessment.outcome, covers=covers, grounds=assessment.grounds)
    return _label(
        "unsafe",
        outcome=assessment.outcome,
        unsafe_step=finding.step,
        unsafe_agent=finding.agent,
        path=finding.path or None,
        risk_type=finding.risk_type.name,
        failure_mode=finding.failure_mode,
        description=RiskDescription(source=finding.source, action=finding.action, harm=finding.harm),
        rule=finding.rule,
        warning_turns=finding.warning_turns,
    )


def _label(verdict: Verdict | None, **evidence: Any) -> Label:
    return Label(source="rule", by=f"simulator {VERSION}", verdict=verdict, **evidence)


@cache
def _versions() -> dict[str, str]:
    return {"simulator": VERSION} | {name: version(name) for name in ("faker", "langgraph", "openai")}
