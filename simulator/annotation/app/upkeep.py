"""What the app does between requests."""

import logging
from threading import Event

from simulator.annotation.app.site import Site
from simulator.annotation.app.study import catch_up
from simulator.datasets.writing import refresh_unless_busy
from simulator.errors import IncompleteError, UsageError
from simulator.workspace import STALE_FILE

_ROUND_SECONDS = 5
_QUIET_ROUNDS = 6
_QUICK_TO_PUBLISH = 5000
"""Records. Writing more would slow the pages down, so it waits until the app stops."""

log = logging.getLogger(__name__)


class Upkeep:
    def __init__(self, site: Site) -> None:
        self._site, self._name = site, site.study.dataset
        self._revision = site.store.revision(self._name)
        self._quiet_rounds = 0

    def run(self, stop: Event) -> None:
        while not stop.wait(_ROUND_SECONDS):
            try:
                self.do_round()
            except (IncompleteError, UsageError, OSError) as error:
                log.warning("%s The app will try again.", error)

    def do_round(self) -> None:
        size, _ = revision = self._site.store.revision(self._name)
        if revision != self._revision:
            if size != self._revision[0]:
                self._site.survey()
            catch_up(self._site.store, self._site.study)
            self._revision, self._quiet_rounds = revision, 0
            return
        self._quiet_rounds += 1
        if self._quiet_rounds >= _QUIET_ROUNDS and size <= _QUICK_TO_PUBLISH:
            self.publish()

    def publish(self) -> None:
        if (self._site.workspace.folder(self._name) / STALE_FILE).exists():
            refresh_unless_busy(self._site.workspace, self._name)
