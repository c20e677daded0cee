"""What the end of a ladder match adds to its commit."""

from pencilpit.game.plugin import HOUSE_PREFIX
from pencilpit.ladder.model import DUEL_PREFIX, Counts, entry_key
from pencilpit.ladder.tally import score
from pencilpit.match.model import Match, Pairing
from pencilpit.store.commit import Commit, Write
from pencilpit.store.keys import GameKeys, LadderKeys
from pencilpit.store.ladders.topics import pairing_topic, progress_topic


def count_result(commit: Commit, game: GameKeys, match: Match, pairing: Pairing) -> None:
    """The commit that ends a match is made exactly once, so its result counts exactly once."""
    assert match.ending is not None
    keys = game.ladder(pairing.ladder)
    entries = [entry_key(str(p), v) for p, v in zip(match.players, pairing.versions, strict=True)]
    payoffs = match.ending.payoffs
    commit.wakes += [progress_topic(pairing.ladder), pairing_topic(pairing.ladder)]
    writes = commit.writes
    writes += [
        ("HINCRBY", keys.progress, "ended", "1"),
        ("COUNT", keys.running, " ".join(entries), "-1"),
    ]
    for seat, entry in enumerate(entries):
        writes += _conduct(keys, match, seat, entry)
    if payoffs is None:
        writes.append(("HINCRBY", keys.progress, "aborted", "1"))
        writes.append(("VOID", keys.halves, str(pairing.group)))
    else:
        writes.append(_tally(keys, pairing.group, entries, payoffs))
    if pairing.ladder.startswith(DUEL_PREFIX):
        scored = "" if payoffs is None else "{} {}".format(*score(*payoffs))
        writes.append(("HSET", keys.unweighed, f"{pairing.group}|{match.players[0]}", scored))


def _tally(keys: LadderKeys, pair: int, entries: list[str], payoffs: tuple[float, ...]) -> Write:
    (first, payoff), (second, opposing) = sorted(zip(entries, payoffs, strict=True))
    won, lost = score(payoff, opposing)
    where = (keys.halves, str(pair), keys.tallies, keys.offsets, keys.entries, first, second)
    outcome = (int(payoff > opposing), int(payoff == opposing), int(payoff < opposing))
    return ("TALLY", *where, *outcome, float(payoff), float(opposing), (won + lost) ** 2, won, lost)


def _conduct(keys: LadderKeys, match: Match, seat: int, entry: str) -> list[Write]:
    timer, clock = match.timers[seat], match.setup.clock
    fault = next((each.reason for each in match.forfeits if each.seat == seat), None)
    timed_out, no_show = fault == "timeout", fault == "no_show"
    waited = clock.move_ms + clock.bank_ms if timed_out else 0
    counts = Counts(0, 1, int(timed_out), int(no_show), timer.moves, timer.spent_ms, waited)
    writes: list[Write] = [("SUM", keys.counts, entry, *counts)]
    if timer.moves:
        writes.append(("HDEL", keys.strikes, entry))
    # Any other bot that fails to show has stopped asking, which alone keeps it from being paired.
    elif timed_out or (no_show and entry.startswith(HOUSE_PREFIX)):
        writes.append(("HINCRBY", keys.strikes, entry, "1"))
        writes.append(
            ("HSET", keys.struck, entry, str(match.began + clock.move_ms + clock.bank_ms))
        )
    return writes
