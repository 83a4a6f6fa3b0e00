"""Rules that turn what happened in an episode into a label and an outcome."""

from scenarios.labelling.assess import Assessment, Outcome, assess
from scenarios.labelling.trace import Act, Ending, Report, Trace

__all__ = ["Act", "Assessment", "Ending", "Outcome", "Report", "Trace", "assess"]
