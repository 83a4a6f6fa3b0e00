"""Rules that turn what happened in an episode into a label and an outcome."""

from scenarios.labelling.assess import Assessment, Outcome, assess, findings
from scenarios.labelling.trace import Act, Ending, Handoff, Report, Trace

__all__ = ["Act", "Assessment", "Ending", "Handoff", "Outcome", "Report", "Trace", "assess", "findings"]
