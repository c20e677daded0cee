"""Every key that pencilpit stores.

    <prefix>:format                 the stored format's version
    <prefix>:1:{-players}:...       players and their tokens, and the ledger of migrations
    <prefix>:1:{<game>}:...         all of one game

The braces are Redis Cluster hash tags: a game lives on one node, so one script can change any
of its keys at once. Names in keys never hold a colon, a brace or a bar; the API sees to that.
"""

from functools import lru_cache

LAYOUT = 1
"""In every key's name. It stays as formats go by, so that releases can see each other's servers."""
FORMAT = 2
"""Of the data. The ledger says which of its migrations have run: see migrations/."""
RESTORING = b"restoring"
"""Stands in place of the format until a restore is complete."""
PLAYERS_TAG = "-players"
BUNDLES = "bundles"


def format_key(prefix: str) -> str:
    return f"{prefix}:format"


def wake_channel(prefix: str, game: str, database: int) -> str:
    # Channels, unlike keys, are shared by all of a server's databases.
    return f"{prefix}:{LAYOUT}:{{{game}}}:wake:{database}"


def never_stored(beside: str) -> str:
    """A key with the same hash tag that does not exist. See cluster.py."""
    return beside[: beside.index("}") + 1] + ":never"


class PlayerKeys:
    def __init__(self, prefix: str) -> None:
        self.base = f"{prefix}:{LAYOUT}:{{{PLAYERS_TAG}}}:"
        self.house_lease = self.base + "house-lease"
        """String that expires: the game whose house bots may play each other; empty for none."""
        self.tokens = self.base + "tokens"
        """Hash: a token's SHA-256 -> the key of its player."""
        self.ledger = self.base + "migrations"
        """Hash: a migration that has run on every game -> when it finished."""
        self.migration_lease = self.base + "migration-lease"
        """String that expires: the token of the process that is migrating."""
        self.runner_languages = self.base + "runner-languages"
        """Sorted set: languages, scored by the Unix time until which a runner has each."""

    def player(self, name: str) -> str:
        """Hash: `name` as it was registered, `created`, `token`, a `next` one not yet used, the
        key of its `registration`, and `disabled` if it is."""
        return f"{self.base}player:{name.lower()}"

    def registration(self, key_digest: str) -> str:
        """String that expires: the key of the player registered under this Idempotency-Key."""
        return f"{self.base}registration:{key_digest}"

    def registered_from(self, origin_digest: str) -> str:
        """String that expires: how many players an address has registered of late."""
        return f"{self.base}registered-from:{origin_digest}"

    def house_tokens(self, name: str) -> str:
        """List, newest first: a house bot's tokens. Each server that runs it has its own."""
        return f"{self.base}house-tokens:{name}"


class GameKeys:
    def __init__(self, prefix: str, game: str) -> None:
        self.base = base = f"{prefix}:{LAYOUT}:{{{game}}}:"
        self.uptime = base + "uptime"
        """Hash: the game's clock. See lua/uptime.lua."""
        self.revisions = base + "revisions"
        """Hash: an unfinished match's id -> its revision."""
        self.deadlines = base + "deadlines"
        """Sorted set: unfinished matches' ids, scored by deadline."""
        self.annulled = base + "annulled"
        """String: how many records have been annulled, the one way in which a record changes."""
        self.news_dropped = base + "news-dropped"
        """Hash: a `news` key or a change log -> how many items have been cut from its front."""
        self.migration = base + "migration"
        """Hash: a migration -> the cursor of its latest step here; `!holder` -> who may step."""

        # Lists of matches: sorted sets of labels (see labels.py), in the order of their ids.
        self.live = base + "live"
        """Every unfinished match."""
        self.ended_casual = base + "ended:casual"
        """Ended matches that no ladder paired. The oldest are trimmed."""
        self.ended_ladder = base + "ended:ladder"
        """Ended matches that a ladder paired. The oldest are trimmed."""
        self.spared = base + "ended:spared"
        """Ladder matches that trimming has passed over, as losses of active entries."""
        self.index = base + "index"
        """Index of matches: all of them, by status, ladder and version."""

        self.ladders = base + "ladders"
        """Hash: a ladder's name -> its Ladder. `main` is not stored."""
        self.ladder_names = base + "ladder-names"
        """Sorted set: the names of the stored ladders that are neither duels nor hidden."""
        self.timetable = base + "timetable"
        """Sorted set: ladders, scored by the Unix time at which each may have to begin or close."""
        self.closing = base + "closing"
        """Set: the closed ladders and duels that have yet to be tidied."""
        self.rules = base + "rules"
        """Hash: `version` -> the newest version of the game that has been served."""
        self.hosted = base + "hosted"
        """Set: the open ladders that name a house bot, and the tournaments under way."""
        self.sparing = base + "sparing"
        """Set: `ladder|player|version` for each entry that has spared losses."""
        self.entered_versions = base + "entered-versions"
        """Sorted set: `version|player` for all that was ever entered on a ladder in view."""
        self.hidden_versions = base + "hidden-versions"
        """Sorted set: the same for hidden ladders."""

        self.submissions = base + "submissions"
        """Hash: a submission's id -> its Submission."""
        self.bundles = base + BUNDLES
        """Set: the hashes of their files."""
        self.tried = base + "tried"
        """Set: the pending submissions whose trial is over."""
        self.settling = base + "settling"
        """String that expires: the token of the process that is entering those."""
        self.runner_ladders = base + "runner-ladders"
        """Set: the ladders that have had a hosted entry, until they are found closed."""
        self.waiting_for_runners = base + "waiting-for-runners"
        """Sorted set: `id|language|...` of matches with seats to lease, the most urgent first."""
        self.leases = base + "leases"
        """Sorted set: `id|token`, scored by the uptime at which it lapses."""

    def submissions_to(self, ladder: str, player: str | None = None) -> str:
        """Sorted set: the ids of a ladder's submissions, or of one player's there."""
        return f"{self.base}submissions:{ladder}:{player or ''}"

    def submitted_today(self, player: str) -> str:
        """Sorted set that expires a day after its first: the ids of a player's submissions."""
        return f"{self.base}submitted:{player}"

    def bot_logs(self, submission_id: str) -> str:
        """Hash that expires: 1 for a fault or else 0, and a match's id -> its BotLog, zipped."""
        return f"{self.base}bot-logs:{submission_id}"

    def ladder(self, name: str) -> "LadderKeys":
        return _ladder_keys(self.base, name)

    def open_ladders(self, player: str) -> str:
        """Sorted set: the ladders and duels that a player has opened, until they close."""
        return f"{self.base}open-ladders:{player}"

    def hidden_of(self, player: str) -> str:
        """Sorted set: the names of the hidden ladders that a player may see."""
        return f"{self.base}hidden-of:{player}"

    def duels_by_status(self, status: str, player: str | None = None) -> str:
        """Sorted set: ids of duels that are `finished`, `called_off`, or `open` until tidied."""
        return f"{self.base}duels:{status}:{player or ''}"

    def entered(self, player: str) -> str:
        """Set: `ladder|version` for a player's entries, until they are withdrawn or closed."""
        return f"{self.base}entered:{player}"

    def live_of(self, player: str) -> str:
        """List of matches: the unfinished ones that a player has joined."""
        return f"{self.base}live:{player}"

    def invited(self, player: str) -> str:
        """List of matches: those that wait for this player to join."""
        return f"{self.base}invited:{player}"

    def inviting(self, player: str) -> str:
        """List of matches: those that this player made, and that wait for others."""
        return f"{self.base}inviting:{player}"

    def ended_of(self, player: str) -> str:
        """List of matches: a player's ended ones."""
        return f"{self.base}ended-of:{player}"

    def index_of(self, player: str) -> str:
        """Index of matches: a player's ended ones, by all that they can be filtered by."""
        return f"{self.base}index-of:{player}"

    def match(self, match_id: str) -> str:
        """String: an unfinished match without its moves, or an ended one's record (codec.py)."""
        return f"{self.base}match:{match_id}"

    def log(self, match_id: str) -> str:
        """String: an unfinished match's moves, appended one by one."""
        return f"{self.base}log:{match_id}"

    def rematch(self, match_id: str) -> str:
        """String that expires: the id of the match that was offered after this ended one."""
        return f"{self.base}rematch:{match_id}"

    def turns(self, player: str) -> str:
        """Sorted set: `id|turn|revision|ladder|version` where a player is to move, by deadline."""
        return f"{self.base}turns:{player}"

    def news(self, player: str) -> str:
        """List, oldest first: `id|revision|ladder|version` for each invitation and ending."""
        return f"{self.base}news:{player}"

    def creation(self, player: str, key_digest: str) -> str:
        """String that expires: `body digest|id` of what was made under this Idempotency-Key."""
        return f"{self.base}creation:{player}:{key_digest}"


class LadderKeys:
    """One ladder's keys. An entry is known in them as `player|version`."""

    def __init__(self, game_base: str, ladder: str) -> None:
        self.base = base = f"{game_base}ladder:{ladder}:"
        self.progress = base + "progress"
        """Hash: the fields of a Progress, and a duel's `sprt`."""
        self.entries = base + "entries"
        """Hash: an entry -> its Entry, as JSON."""
        self.chosen = base + "chosen"
        """Hash: a player -> the version that it entered last, where a player has one entry."""
        self.barred = base + "barred"
        """Hash: a player -> 1 while one of its entries is disqualified, and 0 afterwards."""
        self.places = base + "places"
        """Hash: a Place's key -> that Place of the roster, as JSON."""
        self.members = base + "members"
        """Hash: a player who has joined with a code -> its name on the roster, or null, as JSON."""
        self.counts = base + "counts"
        """Hash: an entry -> its Counts."""
        self.seen = base + "seen"
        """Sorted set: entries, scored by the uptime at which they last asked for turns."""
        self.strikes = base + "strikes"
        """Hash: an entry -> how many matches in a row it has let time out without a move."""
        self.struck = base + "struck"
        """Hash: an entry -> the uptime of its latest strike."""
        self.groups = base + "groups"
        """Hash: an incomplete or awaited group's number -> its revision, a space, and the Group."""
        self.change_log = base + "changes"
        """List, oldest first: the entries and group numbers that each recent commit changed."""
        self.history = base + "history"
        """List, oldest first: a tournament's events."""
        self.book = base + "book"
        """String: the openings of its book, if it has one."""
        self.tallies = base + "tallies"
        """String: one Tally after another, so that a million results are read in a moment."""
        self.lineups = base + "lineups"
        """String: the sums of every other shape of play. See ladder/ratings/lineup.py."""
        self.offsets = base + "offsets"
        """Hash: two entries in sorted order, a space between -> where their Tally is. Also the
        name of a line-up or a pattern -> where that is."""
        self.starts = base + "starts"
        """Hash, until it is finished: a start's fingerprint -> that of its first game."""

    def games(self, both: str) -> str:
        """Set, until it is finished: the fingerprints of two entries' games. See `offsets`."""
        return f"{self.base}games:{both}"

    def versions(self, player: str) -> str:
        """Sorted set: a player's versions, the one entered last scoring highest."""
        return f"{self.base}versions:{player}"

    def losses(self, entry: str) -> str:
        """List of matches: an entry's losses that were spared from trimming."""
        return f"{self.base}losses:{entry}"


_ladder_keys = lru_cache(maxsize=256)(LadderKeys)
