"""What an operator can tune. Each field is a flag of `serve` and a PENCILPIT_ variable."""

from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network
from pathlib import Path
from typing import TypeAlias

Network: TypeAlias = IPv4Network | IPv6Network


def _setting(default: int, help: str, least: int = 1) -> int:
    return field(default=default, metadata={"help": help, "least": least})


@dataclass(frozen=True)
class Settings:
    keep_ladder_records: int = _setting(200_000, "Ended ladder matches kept for each game.", 0)
    keep_casual_records: int = _setting(50_000, "Other ended matches kept for each game.", 0)
    keep_losses: int = _setting(200, "Losses of each active entry that are kept beyond the cap.", 0)
    house_matches: int = _setting(
        100, "Matches a house bot needs on a `main` ladder before it plays only visitors.", 0
    )
    presence_seconds: int = _setting(10, "How long an entry stays active after asking for turns.")
    rest_seconds: int = _setting(30, "How long an entry that keeps not moving goes unpaired.")
    invitation_seconds: int = _setting(
        600, "How long a match waits for its players, if its clock allows less for a move."
    )
    max_rule_ms: int = _setting(
        2000, "How long a call into a game's plugin may run before its match is aborted.", 100
    )
    max_body_bytes: int = _setting(1_048_576, "The largest request body.")
    max_nesting: int = _setting(32, "The deepest nesting of JSON in a request body.", 4)
    max_open_matches: int = _setting(5000, "Unfinished matches a player may have in each game.")
    max_invitations: int = _setting(500, "Of those, how many may be waiting for other players.")
    max_open_ladders: int = _setting(20, "Open ladders and duels a player may have in each game.")
    max_versions: int = _setting(1000, "Versions a player may enter on each ladder.")
    max_waiting: int = _setting(
        1000, "Waiting requests a player, or an address with no token, may have in each process."
    )
    max_registrations: int = _setting(1000, "New players an address may register in each period.")
    registration_seconds: int = _setting(3600, "That period, from the address's first.")
    hosted_matches: int = _setting(
        200, "Matches after which a hosted bot plays only newcomers and visitors.", 0
    )
    lease_seconds: int = _setting(10, "How long a silent runner keeps its matches.")
    max_submissions: int = _setting(50, "Bots a player may submit in a day, in each game.")
    max_bundle_bytes: int = _setting(4_194_304, "The largest submitted bot, unpacked.")
    max_stored_mb: int = _setting(10_000, "Megabytes that all submitted bots may take on disk.")

    # These are not numbers, so `serve` spells their flags out.
    registration_key: str | None = field(default=None, repr=False)
    trusted_proxies: tuple[Network, ...] = ()
    cors_origins: tuple[str, ...] | None = None
    """None is any."""
    runner_key: str | None = field(default=None, repr=False)
    """Without one, no bots are hosted."""
    submitters: frozenset[str] | None = None
    """In lower case. None is anyone."""
    bundles: Path = Path("bundles")

    @property
    def max_upload_bytes(self) -> int:
        """The body that the largest bundle may take, as Base64 and with its files' names."""
        return self.max_body_bytes + (self.max_bundle_bytes * 3 // 2 if self.runner_key else 0)

    def advice_on(self, body_limit: str) -> str:
        """What to add to the refusal of a body that is over that limit."""
        if body_limit != "max_upload_bytes":
            return ""
        if not self.runner_key:
            return "; this server hosts no bots"
        return f"; a bot may be {self.max_bundle_bytes / 2**20:,.1f} MB unpacked (max_bundle_bytes)"
