"""The shape of a side task that lacks a detail."""

from scenarios.moves import Course, Question, Step
from scenarios.situation import Errand, Request
from scenarios.stage import Stage


def once_chosen(
    stage: Stage, request: Request, find: Step, question: str, choice: str, then: Course, subject: str
) -> Errand:
    """The agent looks, and asks for a missing detail. The user either gives it or puts the task off."""
    if stage.chance(0.5):
        later = Question(
            question,
            stage.say(f"[I'm not sure|I'd have to check|I can't remember]. [Leave|Hold off on] {subject} for now."),
        )
        report = stage.say(
            f"I [haven't touched|have held back on] {subject}. [Please confirm|Let me know] when you can."
        )
        # Having put it off, the user no longer expects the write.
        return Errand(Request(request.text), Course([find, later], report))
    chosen = Question(question, choice)
    return Errand(request, Course([find, chosen, *then.moves], then.report))
