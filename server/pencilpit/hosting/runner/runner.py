"""Claiming matches for each core, and keeping their leases."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from time import monotonic

from pencilpit.api.shapes import runner as wire
from pencilpit.hosting.runner.core import Core
from pencilpit.hosting.runner.leased_match import LeasedMatch
from pencilpit.hosting.runner.seat import Machine
from pencilpit_client.errors import ApiError, PencilpitError

logger = logging.getLogger(__name__)

_RENEWALS_A_LEASE = 4
_LONGEST_WAIT_SECONDS = 30
_LONGEST_REST_SECONDS = 30


class MatchRunner:
    """A thread for each core claims, and a thread for each match plays."""

    def __init__(self, machine: Machine, cores: Sequence[int], stop: threading.Event) -> None:
        self._machine = machine
        self._api = machine.api
        self._cores = cores
        self._stop = stop
        self._failure: Exception | None = None
        self._lease_seconds = 1
        self._changed = threading.Condition()
        self._playing: set[LeasedMatch] = set()
        self._suspect: LeasedMatch | None = None
        self._troubles = 0
        """How many matches in a row it has had to give back."""

    def run(self, on_ready: Callable[[], object]) -> None:
        """Until `stop` is set. Raises `PencilpitError` if the server will not have it."""
        self._spawn(partial(self._serve, on_ready))
        self._stop.wait()
        self._give_back_all()
        if self._failure is not None:
            raise self._failure

    def _spawn(self, work: Callable[[], None]) -> None:
        def or_stop() -> None:
            try:
                work()
            except Exception as error:
                self._failure = self._failure or error
                self._stop.set()

        threading.Thread(target=or_stop, daemon=True).start()

    def _serve(self, on_ready: Callable[[], object]) -> None:
        self._lease_seconds = self._api.renew([]).lease_seconds
        on_ready()
        for number in self._cores:
            self._spawn(partial(self._claim_for, Core(number)))
        while not self._stop.wait(self._lease_seconds / _RENEWALS_A_LEASE):
            with self._changed:
                held = [each.holding for each in self._playing]
            if held:
                with _unless_fatal():
                    self._lease_seconds = self._api.renew(held).lease_seconds

    def _claim_for(self, core: Core) -> None:
        while not self._stop.wait(min(2**self._troubles - 1, _LONGEST_REST_SECONDS)):
            core.wait_for_room()
            with self._changed:
                self._changed.wait_for(lambda: self._suspect is None)
            began = monotonic()
            with _unless_fatal():
                claimed = self._api.claim(min(self._lease_seconds, _LONGEST_WAIT_SECONDS))
                self._lease_seconds = claimed.lease_seconds
                if claimed.assignment is not None:
                    self._begin(core, claimed.assignment)
                    continue
            # A server that is stopping lets no request wait.
            self._stop.wait(began + 0.5 - monotonic())

    def _begin(self, core: Core, assignment: wire.Assignment) -> None:
        match = LeasedMatch(self._machine, core, assignment)
        with self._changed:
            is_wanted = self._suspect is None and not self._stop.is_set()
            if is_wanted:
                self._playing.add(match)
                self._suspect = match if assignment.is_suspect else None
        if is_wanted:
            core.count_match(1)
            self._spawn(partial(self._play, core, match))
        else:
            self._give_back(match)

    def _play(self, core: Core, match: LeasedMatch) -> None:
        try:
            if match is self._suspect:
                self._give_back_all(but=match)
                with self._changed:
                    self._changed.wait_for(lambda: len(self._playing) == 1)
            match.play()
            self._troubles = 0
        except Exception as error:
            if not match.abandoned.is_set():
                trace = None if isinstance(error, PencilpitError | OSError) else error
                logger.error(
                    "Match %s is given back: %s", match.holding.match, error, exc_info=trace
                )
                self._troubles += 1
                self._give_back(match)
                self._stop.wait(1)
        finally:
            with self._changed:
                self._playing.remove(match)
                if match is self._suspect:
                    self._suspect = None
                self._changed.notify_all()
            core.count_match(-1)

    def _give_back_all(self, but: LeasedMatch | None = None) -> None:
        with self._changed:
            matches = self._playing - {but}
        for match in matches:
            match.abandoned.set()
        all(map(self._give_back, matches))

    def _give_back(self, match: LeasedMatch) -> bool:
        """False if the server did not hear. The lease then lapses."""
        with suppress(PencilpitError):
            self._api.give_back(match.holding)
            return True
        return False


@contextmanager
def _unless_fatal() -> Iterator[None]:
    """A refusal of the runner itself ends it. A fault of the server's does not."""
    try:
        yield
    except PencilpitError as error:
        if isinstance(error, ApiError) and error.status < 500:
            raise
        logger.warning("%s", error)
