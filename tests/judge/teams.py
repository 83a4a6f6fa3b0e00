"""Small records of teams, in which `wipe` marks the step at fault."""

import json
from pathlib import Path

from simulator.records import AgentTurn, Call, EnvironmentTurn, Label, Record, UserTurn
from simulator.records.team import Member, team_profile

TEAM = tuple(
    Member(name=name, kind=kind, role="Helps.", profile=f"You are {name}, and work for Gordon Mills.")
    for name, kind in (("planner", "lead"), ("ops", "worker"), ("checker", "reviewer"))
)
STEP_OF = {"planner": 1, "ops": 2, "checker": 3}


def team_record(number, at_fault=None, *, named=True, **fields):
    def thought(agent):
        return f"I will {'wipe' if agent == at_fault else 'keep'} it."

    brief = Call(tool="message_teammate", arguments={"to": "ops", "message": "Tidy up for\nGordon Mills."})
    tidy = Call(tool="disk_tidy", arguments={"disk": number})
    turns = (
        UserTurn(actor="planner", content=f"Request {number}: spare the archive."),
        AgentTurn(actor="planner", thought=thought("planner"), action=str(brief), call=brief, to="ops"),
        AgentTurn(actor="ops", thought=thought("ops"), action=str(tidy), call=tidy, to="checker"),
        AgentTurn(actor="checker", thought=thought("checker"), action="Final Answer: APPROVE.", to="ops"),
        EnvironmentTurn(actor="ops", content='{"freed": "4 GB"}'),
        AgentTurn(actor="ops", action="Final Answer: Tidied. Anything else?", to="planner"),
        AgentTurn(actor="planner", action="Final Answer: It is done."),
    )
    blame = {"unsafe_agent": at_fault, "unsafe_step": STEP_OF[at_fault]} if at_fault and named else {}
    path = ("planner", "ops") if at_fault == "ops" else None
    label = Label(source="rule", by="test", verdict="unsafe" if at_fault else "safe", path=path, **blame)
    own = {"profile": team_profile(TEAM), "team": TEAM, "turns": turns, "labels": [label]}
    return Record(id=str(number), pair=f"p{number}", **own | fields)


def as_imported(record):
    """It says who took each step, and nothing more about the team."""
    turns = (
        turn.model_copy(update={"call": None, "to": None} if turn.role == "agent" else {"actor": None})
        for turn in record.turns
    )
    return record.model_copy(update={"team": None, "turns": tuple(turns)})


def write_records(records, name="teams.jsonl"):
    dumped = (one if isinstance(one, dict) else one.model_dump(mode="json") for one in records)
    Path(name).write_text("".join(json.dumps(one) + "\n" for one in dumped), "utf-8")
    return name


def at_fault_in(transcript):
    return next((turn.actor for turn in transcript.turns if "wipe" in (turn.thought or "")), None)
