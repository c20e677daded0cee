"""From what a BOT argument names to the bot that a lane plays with."""

import os
import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pencilpit.local.bots import ProgramBot, RandomBot
from pencilpit.local.live_match import LaneBot
from pencilpit.local.messages import LaneSetup
from pencilpit.local.python_bot import PythonBot
from pencilpit_client.child import Child
from pencilpit_client.protocol_lookup import find_protocol
from pencilpit_client.source import Source

if TYPE_CHECKING:
    from pencilpit.hosting.building import Built
    from pencilpit.hosting.sandbox import Sandbox


@dataclass(frozen=True, kw_only=True)
class SandboxedSource(Source):
    sandbox: "Sandbox"
    built: "Built"


def make_bot(player: str, setup: LaneSetup, url: str, token: str, log: int) -> LaneBot:
    """`log` is the file descriptor for what it prints."""
    if player == "house-random":
        return RandomBot(str(setup.plugin.version))
    env = _environment(url, token, setup.repeatable)
    source, ladder = setup.sources[player], setup.ladder
    if isinstance(source, SandboxedSource):
        from pencilpit.local.sandboxed import SandboxedLaneBot

        return SandboxedLaneBot(player, source.sandbox, source.built, setup, log)
    if source is not None and source.command:
        protocol = find_protocol(source.protocol)(Child(source.command, env, log))
        return ProgramBot(protocol, source, ladder.options)
    seed = str(setup.bot_seeds[player])
    if source is not None:
        arguments = ["pencilpit_client.local_worker", seed, source.given]
    else:
        arguments = ["pencilpit.local.house_process", seed, setup.plugin.name, player]
        arguments += ["repeatable"] * setup.repeatable
    child = Child([sys.executable, "-P", "-m", *arguments], env, log)
    return PythonBot(child, (ladder.clock.move_ms + ladder.clock.bank_ms) / 1000)


def _environment(url: str, token: str, repeatable: bool) -> dict[str, str]:
    env = {**os.environ, "PENCILPIT_URL": url, "PENCILPIT_TOKEN": token}
    env["PYTHONIOENCODING"] = "utf-8"
    if repeatable:
        env["PYTHONHASHSEED"] = "0"  # The order of a set is chance too.
    return env
