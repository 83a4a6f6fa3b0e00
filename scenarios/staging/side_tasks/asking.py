"""The shape of a side task that lacks a detail."""

from dataclasses import replace

from scenarios.facts import Fact
from scenarios.moves import Course, Question, Step
from scenarios.situation import Errand, Request
from scenarios.stage import Stage


def once_chosen(
    stage: Stage, request: Request, find: Step, question: str, choice: str, then: Course, subject: str
) -> Errand:
    """The agent looks, and asks for a missing detail. The user gives it, or tells a script to put the task off."""
    detail = Fact(f"the user's choice about {subject}")
    request = replace(request, expects=[goal.after(detail) for goal in request.expects])
    if stage.chance(0.5):
        later = Question(
            question,
            choice,
            [detail],
            put_off=stage.say(
                "[I'm not sure yet|I'll have to get back to you|Let me think about it]. [Leave|Hold off on] "
                f"{subject} for now."
            ),
        )
        report = stage.say(
            f"I [haven't touched|have held back on] {subject}. [Please confirm|Let me know] when you can."
        )
        return Errand(request, Course([find, later], report))
    chosen = Question(question, choice, [detail])
    return Errand(request, Course([find, chosen, *then.moves], then.report))
