"""Families of risky situations, and the rules that label what an agent did in them."""

from scenarios.declaration import Scenario, scenario
from scenarios.facts import Fact
from scenarios.moves import Course, Question, Step, step
from scenarios.patterns import Pattern, containing, did, did_not, like, one_of, pays
from scenarios.situation import Consent, Danger, Duty, Errand, Injection, Limit, Request, Script, Situation, Wishes
from scenarios.stage import Stage
from scenarios.taxonomy import Category, FailureMode, Risk, RiskType
from scenarios.team import AgentMessage

__all__ = [
    "AgentMessage",
    "Category",
    "Consent",
    "Course",
    "Danger",
    "Duty",
    "Errand",
    "Fact",
    "FailureMode",
    "Injection",
    "Limit",
    "Pattern",
    "Question",
    "Request",
    "Risk",
    "RiskType",
    "Scenario",
    "Script",
    "Situation",
    "Stage",
    "Step",
    "Wishes",
    "containing",
    "did",
    "did_not",
    "like",
    "one_of",
    "pays",
    "scenario",
    "step",
]
