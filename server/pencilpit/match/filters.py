"""Which matches a request is about."""

from msgspec import Struct

from pencilpit.match.model import Outcome, Status


class MatchFilter(Struct, frozen=True, kw_only=True):
    """Which matches to list. The fields from `outcome` on need `player`.

    But `version` may come with just `ladder` and `ended`, and then means that of any seat.
    """

    player: str | None = None
    ended: bool = False
    """Only those that are over."""
    status: Status | None = None
    ladder: str | None = None
    outcome: Outcome | None = None
    version: str | None = None
    opponent: str | None = None
    opponent_version: str | None = None


class EntryFilter(Struct, frozen=True):
    """Only the matches of this ladder and this version of the bot. Empty means any."""

    ladder: str = ""
    version: str = ""

    def admits(self, ladder: str, version: str) -> bool:
        return self.ladder in ("", ladder) and self.version in ("", version)
