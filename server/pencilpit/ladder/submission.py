"""A bot that was handed in, and what it printed. They are stored by position."""

from datetime import datetime
from typing import Literal, TypeAlias

from msgspec import Struct

from pencilpit.match.hosting import HostedBot
from pencilpit.match.model import Match

SubmissionStatus: TypeAlias = Literal["pending", "entered", "failed"]


class Submission(Struct, frozen=True, array_like=True):
    bot: HostedBot
    player: str
    ladder: str
    version: str
    roles: tuple[str, ...] | None
    created_at: datetime
    trial: str
    """The id of its trial match."""
    status: SubmissionStatus = "pending"
    failure: str | None = None

    @property
    def id(self) -> str:
        return self.bot.submission


class BotLog(Struct, frozen=True, array_like=True):
    match: str
    seat: int
    fault: str | None
    """Why it forfeited: the compiler's words, the bot's or the rules'."""
    output: str


def trial_failure(trial: Match, log: BotLog | None) -> str | None:
    """Why a bot has not passed its trial, which is over. Losing is no failure."""
    assert trial.ending is not None
    forfeit = next((each for each in trial.forfeits if trial.is_hosted(each.seat)), None)
    if forfeit is None:
        if trial.ending.payoffs is not None:
            return None
        cause = "the game failed" if trial.ending.reason == "game_error" else "it was aborted"
        return f"Its trial match has no result, as {cause}; submit it again"
    if forfeit.reason == "timeout":
        clock = trial.setup.clock
        why = (
            f"It ran out of time in its trial match, with {clock.move_ms / 1000:g} s a move "
            f"and {clock.bank_ms / 1000:g} s in the bank"
        )
    else:
        why = (log and log.fault) or "It resigned its trial match"
    return f"{why}\n\nIt printed:\n{log.output.rstrip()}" if log and log.output.strip() else why
