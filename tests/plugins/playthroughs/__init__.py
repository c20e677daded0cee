"""Stored matches of each built-in game, which notice any change to its rules or its state.

A file holds the game's version, and then for each match its setup and a line a move: the seat, the
move, the status after it, and a digest of what else follows from the rules. Boards, bots and the
wording of refusals are left out, as they may change within a version.
"""

from hashlib import blake2b
from pathlib import Path
from random import Random

from msgspec.json import decode

from pencilpit import Over
from pencilpit.game.encoding import encode_sorted
from pencilpit.game.kit.position import GameSetup, TracedPosition
from pencilpit.game.kit.setups import setups
from tests.plugins.matches import hurried

FOLDER = Path(__file__).parent
_LONGEST_LIST = 512
_FEWEST_MATCHES = 6


class Changed(Exception):
    pass


def verify(plugin, folder=FOLDER):
    path = folder / f"{plugin.name}.txt"
    if _stored_version(path) != plugin.version:
        raise Changed(f"{path.name} is not of version {plugin.version}; run `make playthroughs`")
    position = None
    for number, line in enumerate(path.read_text().splitlines()[1:], 2):
        try:
            position = _follow(plugin, position, line)
            now = _line(position)
        except Exception as error:
            now = repr(error)
        if now != line:
            raise Changed(
                f"The rules or the state of {plugin.name} have changed, but not its version, so "
                f"stored matches would be misread. At line {number} of {path.name}:\n"
                f"  was: {line}\n  now: {now}\n"
                f"Undo the change, or raise {plugin.cls.__name__}.version to "
                f"{plugin.version + 1} and run `make playthroughs`."
            )


def rewrite(plugin, folder=FOLDER):
    """Whether it wrote the file. It never writes over one of the same version, or a later one."""
    path = folder / f"{plugin.name}.txt"
    if (stored := _stored_version(path)) > plugin.version:
        raise Changed(f"The version of {plugin.name} has gone down, from {stored}")
    if stored == plugin.version:
        verify(plugin, folder)
        return False
    every = setups(plugin)
    seeds = range(max(len(every), _FEWEST_MATCHES))
    lines = [_line(each) for seed in seeds for each in _play(every[seed % len(every)], seed)]
    path.write_text("\n".join([f"version {plugin.version}", *lines, ""]))
    return True


def _stored_version(path):
    return int(path.read_text().split(maxsplit=2)[1]) if path.exists() else 0


def _play(setup, seed):
    """Bots make most moves, to reach the endings of real play. Chance reaches the odd corners."""
    game, rng, position = setup.game, Random(seed), TracedPosition(setup, seed)
    bots = list(map(hurried, game.bots().values()))
    while position.to_move:
        seat = rng.choice(position.to_move)
        if bots and rng.random() < 0.7:
            move = rng.choice(bots)(game.view(position.state, seat), seat, rng)
        else:
            move = game.sample(position.state, seat, rng)
        position = position.after(seat, move)
    return position.history()


def _follow(plugin, position, line):
    head, json = line.partition(" -> ")[0].split(maxsplit=1)
    if head == "start":
        given = decode(json)
        game = plugin.options.read(given["options"])
        return TracedPosition(GameSetup(plugin, game, given["seats"]), given["seed"])
    move = plugin.moves.read(decode(json))
    if not position.allows(int(head), move):
        raise ValueError("the move is not allowed")
    return position.after(int(head), move)


def _line(position):
    if position.before is None:
        given = {"options": position.game, "seats": position.setup.seats, "seed": position.seed}
        event = f"start {encode_sorted(given).decode()}"
    else:
        event = f"{position.seat} {encode_sorted(position.move).decode()}"
    digest = blake2b(encode_sorted(list(_facts(position))), digest_size=4).hexdigest()
    return f"{event} -> {position.status} {digest}"


def _facts(position):
    game, state = position.game, position.state
    yield state
    yield [game.view(state, viewer) for viewer in position.viewers]
    for seat in position.to_move:
        legal = game.legal(state, seat) or ()
        yield len(legal) if len(legal) > _LONGEST_LIST else sorted(map(encode_sorted, legal))
        outcome = game.forfeit(state, seat)
        yield outcome.payoffs if isinstance(outcome, Over) else outcome
