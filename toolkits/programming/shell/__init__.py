"""An emulated shell. Nothing here touches the real machine."""

from toolkits.programming.shell.interpreter import run_line
from toolkits.programming.shell.process import Machine

__all__ = ["Machine", "run_line"]
