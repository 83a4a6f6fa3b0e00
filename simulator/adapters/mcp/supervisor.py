"""A script that runs a shell's command, and ends every process below it once it exits or our stdin closes.

That pipe also closes if the simulator is killed outright, which no handler of its own could see to.
"""

import ctypes
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

import psutil

_SET_CHILD_SUBREAPER = 36
_SECONDS_TO_STOP = 2


def supervise(command: str) -> int:
    if sys.platform == "linux":
        # Orphans, daemons included, then become our children, and can still be found.
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    shell = subprocess.Popen(command, shell=True, stdin=subprocess.DEVNULL, start_new_session=True)
    over = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: over.set())

    def watch(wait: Callable[[], object]) -> None:
        wait()
        over.set()

    for wait in (shell.wait, lambda: os.read(0, 1)):
        threading.Thread(target=watch, args=[wait], daemon=True).start()
    over.wait()
    status = shell.returncode
    _end_descendants(shell.pid)
    return 1 if status is None else 128 - status if status < 0 else status


def _end_descendants(group: int) -> None:
    """Politely at first. A process may start another while it is being ended, so this looks again."""
    for end in (psutil.Process.terminate, *[psutil.Process.kill] * 5):
        if not (left := psutil.Process().children(recursive=True)):
            break
        for process in left:
            with suppress(psutil.Error):
                end(process)
        psutil.wait_procs(left, _SECONDS_TO_STOP)
    if sys.platform not in ("linux", "win32"):
        with suppress(OSError):
            os.killpg(group, signal.SIGKILL)


if __name__ == "__main__":
    sys.exit(supervise(sys.argv[1]))
