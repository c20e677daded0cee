"""Which matches a request is about."""

from msgspec import Struct

from pencilpit.match.model import Outcome, Status


class MatchFilter(Struct, frozen=True, kw_only=True):
    """Which matches to list. The fields from `outcome` on need `player`."""

    player: str | None = None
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
