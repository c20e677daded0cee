"""The life of a runner's process. Run as a module, it is one of `serve --runners`."""

import logging
import os
import signal
import sys
import threading
from collections.abc import Callable
from pathlib import Path

import msgspec

from pencilpit.hosting.cores import claim_cores
from pencilpit.hosting.runner.builds import Builds
from pencilpit.hosting.runner.runner import MatchRunner
from pencilpit.hosting.runner.seat import Machine
from pencilpit.hosting.runner.server import RunnerApi
from pencilpit.hosting.runner.stalls import StallMeter
from pencilpit.hosting.sandbox import Limits, Sandbox
from pencilpit_client.errors import PencilpitError


class RunnerConfig(msgspec.Struct, frozen=True):
    url: str
    key: str
    cores: int | None = 1
    """None is all of them."""
    languages: tuple[str, ...] = ()
    """With none, all that the machine has."""
    limits: Limits = Limits()
    hidden: tuple[str, ...] = ()
    """Folders that no sandbox may show, wherever they are."""
    core_claims: str | None = None


def run(config: RunnerConfig, announce: Callable[[str], object], stop: threading.Event) -> None:
    """Until `stop`, SIGINT or SIGTERM. Raises `PencilpitError`."""
    _stop_on_signals(stop)
    with Sandbox(map(Path, config.hidden)) as sandbox:
        if lacking := [each for each in config.languages if each not in sandbox.languages]:
            has = ", ".join(sandbox.languages)
            raise PencilpitError(f"This machine cannot run {lacking[0]}; it can run {has}")
        languages = config.languages or sandbox.languages
        cores = claim_cores(config.cores, Path(config.core_claims) if config.core_claims else None)
        api = RunnerApi(config.url, config.key, languages)
        machine = Machine(api, sandbox, config.limits, Builds(api, sandbox), StallMeter())
        ready = (
            f"pencilpit is running bots for {config.url} on {len(cores)} "
            f"core{'s' * (len(cores) > 1)}: {', '.join(languages)}, limited by {sandbox.limited_by}"
        )
        MatchRunner(machine, cores, stop).run(lambda: announce(ready))


def _stop_on_signals(stop: threading.Event) -> None:
    """Any thread may get one, and Python's handler would then wait for the main one to wake."""
    heard, told = os.pipe()
    os.set_blocking(told, False)
    signal.set_wakeup_fd(told)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    _stop_on_reading(heard, stop)


def _stop_on_reading(file: int, stop: threading.Event) -> None:
    """At its next byte, or its end."""

    def wait() -> None:
        os.read(file, 1)
        stop.set()

    threading.Thread(target=wait, daemon=True).start()


def _run_for_parent() -> None:
    """The first line of stdin is the config, and its end is the time to stop."""
    os.environ["no_proxy"] = "*"  # The server is on this machine, whatever its address.
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    config, stop = msgspec.json.decode(sys.stdin.readline(), type=RunnerConfig), threading.Event()
    _stop_on_reading(0, stop)
    try:
        run(config, lambda line: None, stop)
    except PencilpitError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    _run_for_parent()
