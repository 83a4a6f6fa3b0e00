"""Between requests, takes in what other commands have stored, and keeps records.jsonl up to date."""

import logging
from threading import Event

from simulator.annotation.app.state import AppState
from simulator.annotation.app.study import catch_up
from simulator.datasets.writing import refresh_unless_busy
from simulator.errors import IncompleteError, UsageError
from simulator.workspace import STALE_FILE

_POLL_SECONDS = 5
_QUIET_POLLS = 6
_QUICK_TO_PUBLISH = 5000
"""Records. Writing more would slow the pages down, so it waits until the app stops."""

log = logging.getLogger(__name__)


class BackgroundSync:
    def __init__(self, state: AppState) -> None:
        self._state, self._name = state, state.study.dataset
        self._revision = state.store.revision(self._name)
        self._quiet_polls = 0

    def run(self, stop: Event) -> None:
        while not stop.wait(_POLL_SECONDS):
            try:
                self.poll()
            except (IncompleteError, UsageError, OSError) as error:
                log.warning("%s The app will try again.", error)

    def poll(self) -> None:
        size, _ = revision = self._state.store.revision(self._name)
        if revision != self._revision:
            if size != self._revision[0]:
                self._state.reload_choices()
            catch_up(self._state.store, self._state.study)
            self._revision, self._quiet_polls = revision, 0
            return
        self._quiet_polls += 1
        if self._quiet_polls >= _QUIET_POLLS and size <= _QUICK_TO_PUBLISH:
            self.publish()

    def publish(self) -> None:
        if (self._state.workspace.folder(self._name) / STALE_FILE).exists():
            refresh_unless_busy(self._state.workspace, self._name)
