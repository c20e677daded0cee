"""What a match knows of the seats that runners play. They are stored by position."""

from msgspec import Struct

RUNNER_WAIT_MS = 86_400_000
"""A hosted seat's timer starts this far ahead, so that it stands still: its runner times the bot.
A turn that nobody has played by then aborts the match."""


class HostedBot(Struct, frozen=True, array_like=True):
    submission: str
    bundle: str
    """The hash that names its file."""
    language: str


class Hosting(Struct, frozen=True, array_like=True):
    bots: tuple[HostedBot | None, ...]
    """By seat. None is a bot that calls in, or in a trial a random mover."""
    leases: tuple[str, ...]
    """By seat, the token of the runner that may play it, or empty."""
    leased_until: int = 0
    """When the latest lease lapses, unless it is renewed."""
    lapses: int = 0
    """How many runners have been lost at `lapsed_step`."""
    lapsed_step: int = 0

    def seats_of(self, lease: str) -> list[int]:
        return [seat for seat, held in enumerate(self.leases) if held and held == lease]

    @property
    def wanted_languages(self) -> set[str]:
        """Those of the seats that no runner holds."""
        seats = zip(self.bots, self.leases, strict=True)
        return {bot.language for bot, lease in seats if bot and not lease}
