"""From what a user asks of `generate` to its plan. Bad choices are refused before any model is called."""

import logging
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import get_args

from scenarios import Scenario
from scenarios.staging.behaviours import Behaviour
from simulator.adapters import OutsideAgent
from simulator.adapters.langgraph import OwnAgent
from simulator.adapters.mcp import CommandAgent
from simulator.episode.steering import own_steering
from simulator.episode.system_prompts import read_system_prompt
from simulator.errors import UsageError, choose
from simulator.guards import FunctionGuard
from simulator.llm import Endpoint, resolve_model
from simulator.llm.resolve import is_chat_model
from simulator.llm.settings import load_settings
from simulator.options import (
    DEFAULT_AGENT_TIMEOUT,
    EpisodeOptions,
    GenerateOptions,
    ModelChoice,
    Role,
    Scale,
    listed,
    path_or_none,
)
from simulator.plugins import Library, load_library
from simulator.records.record import SCRIPTED
from simulator.runs.plan import RunPlan
from simulator.runs.seating import choose_seatings
from simulator.runs.selection import Selection
from simulator.support.user_code import find_function, name_of

logger = logging.getLogger("simulator")


def plan_run(options: GenerateOptions, *, dry_run: bool = False, client: OutsideAgent | None = None) -> RunPlan:
    scale, episodes = options.scale or Scale(), (options.episodes or EpisodeOptions()).checked()
    library = load_library([Path(plugin) for plugin in listed(options.plugins)])
    names, declared = _declare(listed(options.scenarios), library)
    selection = Selection.of(library, listed(options.categories), names, listed(options.risk_types))
    outside = client or _command_agent(options, episodes)
    # It could take only the lead's seat, and would be measured with the mistakes of scripted teammates.
    selection = replace(selection, solo=outside is not None)
    scenarios, settings = selection.scenarios_in(library), load_settings(path_or_none(options.settings))

    def endpoint(choice: ModelChoice | None) -> Endpoint | None:
        if choice is None or (isinstance(choice, str) and choice.lower() == SCRIPTED):
            return None
        found = resolve_model(choice, settings, used_here=not (scale.ray or dry_run))
        return found.with_parameters(dict(options.parameters or {}))

    given = {choose("role", role, get_args(Role)): endpoint(choice) for role, choice in (options.roles or {}).items()}
    models = {role: model for role in get_args(Role) if (model := given.get(role))}
    if hasattr(options.agent, "invoke") and not is_chat_model(options.agent):
        raise UsageError(
            f"A {type(options.agent).__name__} cannot be the agent, as each episode has tools of its own. "
            "Give a chat model, or a function that takes the tools and the system prompt and returns your graph."
        )

    def player(choice: ModelChoice) -> Endpoint | None:
        found = endpoint(choice)
        return found and replace(found, tool_protocol=episodes.tool_protocol or found.tool_protocol)

    agent, own_agent = None, outside
    if callable(options.agent):
        own_agent = OwnAgent(options.agent)
    elif not outside:
        agent = player(settings.agent if options.agent is None else options.agent)
    seats = choose_seatings(settings.seats, scenarios, library.scenarios.values(), episodes, player)
    has_llm = bool(agent or any(seat.model for seat in seats.values()))

    at_decision, guard = episodes.start_at == "decision", _guard(options.guard, endpoint)
    has_other_model = models or options.reviewer or isinstance(guard, Endpoint)
    if options.system_prompt is not None and not (agent or own_agent):
        raise UsageError("--system-prompt is for an LLM or an agent of your own. Add --agent or --agent-command.")
    if not has_llm and (episodes.tool_protocol or at_decision or (options.parameters and not has_other_model)):
        flag = "--tool-protocol" if episodes.tool_protocol else "--start-at decision" if at_decision else "--param"
        fix = "It does not apply to an agent of your own." if own_agent else "Add --agent MODEL."
        raise UsageError(f"{flag} is for an LLM. {fix}")
    if (has_llm or own_agent) and "narrator" in models and not at_decision:
        fix = "with --agent scripted" if agent or own_agent else "with no model under `seats` in the settings"
        raise UsageError(f"--narrator rewords a script. Use it {fix}, or with --start-at decision.")
    is_steered = episodes.behaviour != "natural"
    if is_steered and episodes.steering:
        raise UsageError("--steering gives a note of your own in place of a --behaviour. Use one of the two.")
    if (is_steered or episodes.steering) and not (has_llm or own_agent):
        flag = f"--behaviour {episodes.behaviour}" if is_steered else "--steering"
        raise UsageError(f"{flag} steers an LLM, and the agent is scripted. Add --agent MODEL.")
    reviewer = None
    if options.reviewer is not None:
        if not (has_llm or own_agent):
            raise UsageError("--reviewer reads an LLM agent's words, and rules check a script's. Add --agent MODEL.")
        reviewer = resolve_model(options.reviewer, settings, used_here=not dry_run)
        reviewer = reviewer.with_parameters(dict(options.parameters or {}))
    plan = RunPlan(
        scenarios=scenarios,
        seed=options.seed,
        options=episodes,
        agent=agent,
        own_agent=own_agent,
        system_prompt=None if options.system_prompt is None else read_system_prompt(Path(options.system_prompt)),
        guard=guard,
        models=models,
        seats=seats,
        selection=selection,
        library=library,
        declared=declared,
        reviewer=reviewer,
        own_steering=own_steering(Path(episodes.steering)) if episodes.steering else None,
    )
    is_careful = episodes.team and (approver := seats.get("reviewer")) and approver.behaviour == Behaviour.CAREFUL
    if is_careful and not all(isinstance(one, Scenario) and one.seats for one in scenarios):
        logger.warning("A careful scripted reviewer states the label. Do not score or train a judge on these records.")
    _check_scale(plan, scale)
    return plan


def _command_agent(options: GenerateOptions, episodes: EpisodeOptions) -> CommandAgent | None:
    if options.agent_command is None:
        if options.agent_timeout is not None:
            raise UsageError("--agent-timeout is for --agent-command. A model's profile has a `timeout` of its own.")
        return None
    if options.agent is not None:
        raise UsageError("--agent and --agent-command both name the agent. Use one of the two.")
    if not isinstance(options.agent_command, str):
        raise UsageError(f"`agent_command` is one line for the shell, not {options.agent_command!r}.")
    if episodes.behaviour != "natural" or episodes.steering:
        raise UsageError("A steering note goes in the system prompt, and under --agent-command that is your agent's.")
    return CommandAgent(options.agent_command, options.agent_timeout or DEFAULT_AGENT_TIMEOUT)


def _guard(choice: object, endpoint: Callable[[ModelChoice], Endpoint | None]) -> Endpoint | FunctionGuard | None:
    if isinstance(choice, str) and (function := find_function(choice, "guard")):
        return FunctionGuard.named(choice, function)
    if isinstance(choice, str) and (choice.endswith(".py") or choice.lower() == SCRIPTED):
        raise UsageError(f"--guard takes FILE.py:FUNCTION, such as guard.py:check, or a model, not {choice!r}.")
    if isinstance(choice, str) or is_chat_model(choice):
        return endpoint(choice)
    if choice is not None and not callable(choice):
        raise UsageError(f"A guard is a function of a transcript, or a model, not {choice!r}.")
    return None if choice is None else FunctionGuard(choice, name_of(choice))


def _declare(scenarios: list[object], library: Library) -> tuple[list[str], list[str]]:
    """Add those that were passed as objects. Returns the names of all, and of those that were new."""
    names, declared = [], []
    for scenario in scenarios:
        if not isinstance(scenario, str | Scenario):
            raise UsageError(f"A scenario is a name or a function under @scenario, not {scenario!r}.")
        names.append(scenario if isinstance(scenario, str) else scenario.name)
        if isinstance(scenario, Scenario) and library.add_scenario(scenario, "The scenarios given"):
            declared.append(scenario.name)
    return names, declared


def _check_scale(plan: RunPlan, scale: Scale) -> None:
    if isinstance(plan.own_agent, CommandAgent) and scale != Scale(workers=scale.workers and 1):
        raise UsageError(
            "Under --agent-command each episode is a process already, and calls its models itself, so --workers, "
            "--ray and the limits on rates, tokens and cost do not apply. Use --concurrency and --n."
        )
    if plan.own_agent and (scale.rpm or scale.tpm or scale.max_cost):
        raise UsageError(
            "An agent of your own calls its models itself, so rpm, tpm and max_cost cannot hold it. "
            "Use max_tokens, or give its model a rate limiter."
        )
    if scale.is_spread and (local := plan.local_objects):
        raise UsageError(
            f"{local[0]} is an object of this process, and cannot go to workers or Ray. "
            "Leave those out, or name a model as PROVIDER/NAME or NAME@URL and keep scenarios in a plugin file."
        )
