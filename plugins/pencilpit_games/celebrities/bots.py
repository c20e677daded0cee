"""The house bots of Celebrities. They clue in plain words, so that anyone can be their partner."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from math import log
from random import Random

from pencilpit_games.celebrities.clues import why_not_clue
from pencilpit_games.celebrities.figures import figure_called, figures, listed_names
from pencilpit_games.celebrities.hat import guessed, known_names, wrong_guesses
from pencilpit_games.celebrities.position import Clue, Guess, Move, Pass, Slip, View, Write
from pencilpit_games.celebrities.text import part_given_away, words_in

_HEARD_BEFORE = 4.0
"""The weight of a word that led to a name earlier in the match: about that of a rare fact."""
_KNOWN_IN_THE_HAT = 2.0
_STEM_LETTERS = 6


def novice(view: View, seat: int, rng: Random) -> Move:
    """Gives one fact at a time, vaguest first, and guesses from the latest clue alone."""
    if view.phase == "writing":
        return _write(view, seat, rng)
    slip = view.slips[-1]
    if view.phase == "guessing":
        return _best(_by_the_facts([slip.exchanges[-1].clue]), listed_names(), slip, rng)
    figure = figure_called(slip.name or "")
    facts = figure.facts if figure else ()
    longest_words = (max(fact.split(), key=len) for fact in facts)
    return _first_new(facts if slip.round == 1 else longest_words, slip)


def scholar(view: View, seat: int, rng: Random) -> Move:
    """Gives its best clue first, and guesses from all that the match has told it."""
    if view.phase == "writing":
        return _write(view, seat, rng)
    slip = view.slips[-1]
    if view.phase == "guessing":
        return _recall(view, seat, rng)
    said = [clue for each in view.slips if each.name == slip.name for clue in _clues(each)]
    if (figure := figure_called(slip.name or "")) is None:
        whole, words = said, _rarest_first(said)
    else:
        whole = ["; ".join(figure.facts), ", ".join(figure.keywords)]
        words = [*figure.keywords, *_rarest_first(figure.facts)]
    return _first_new(whole if slip.round == 1 else words, slip)


def _write(view: View, seat: int, rng: Random) -> Write:
    own = view.written[seat] or ()
    return Write(rng.choice([name for name in listed_names() if name not in own]))


def _clues(slip: Slip) -> list[str]:
    return [exchange.clue for exchange in slip.exchanges]


def _first_new(clues: Iterable[str], slip: Slip) -> Clue | Pass:
    given = [words_in(clue) for clue in _clues(slip)]
    fresh = (clue for clue in clues if words_in(clue) not in given)
    return next((Clue(clue) for clue in fresh if why_not_clue(clue, slip) is None), Pass())


def _recall(view: View, seat: int, rng: Random) -> Guess:
    slip = view.slips[-1]
    weights, stems = _by_the_facts(_clues(slip)), _stems(_clues(slip))
    for earlier in view.slips:
        if earlier.name is not None:
            common = stems & _stems(_clues(earlier))
            weights[earlier.name] += _HEARD_BEFORE * len(common) / max(len(stems), 1)
    known = known_names(view.written[seat] or (), view.slips) - guessed(view.slips, slip.round)
    for name in known:
        weights[name] += _KNOWN_IN_THE_HAT
    return _best(
        weights, known if known.total() == view.hat else [*listed_names(), *known], slip, rng
    )


def _best(weights: dict[str, float], names: Iterable[str], slip: Slip, rng: Random) -> Guess:
    wrong, ranked = wrong_guesses(slip), list(names)
    rng.shuffle(ranked)
    ranked.sort(key=lambda name: weights.get(name, 0), reverse=True)
    possible = (
        name
        for name in ranked
        if name not in wrong and not any(part_given_away(clue, name) for clue in _clues(slip))
    )
    return Guess(next(possible, ranked[0]))


def _by_the_facts(clues: Iterable[str]) -> defaultdict[str, float]:
    """How well each figure fits. A word counts for more the fewer figures it is true of."""
    weights: defaultdict[str, float] = defaultdict(float)
    for stem in sorted(_stems(clues)):
        for name in (names := _index().get(stem, ())):
            weights[name] += log(len(figures()) / len(names))
    return weights


def _rarest_first(clues: Iterable[str]) -> list[str]:
    words = [word for clue in clues for word in words_in(clue)]
    return sorted(words, key=lambda word: (len(_index().get(_stem(word), ())), -len(word)))


def _stems(texts: Iterable[str]) -> set[str]:
    return {_stem(word) for text in texts for word in words_in(text)}


def _stem(word: str) -> str:
    return word.removesuffix("s")[:_STEM_LETTERS]


@cache
def _index() -> dict[str, list[str]]:
    """The figures of which each word is said."""
    index = defaultdict(list)
    for figure in figures().values():
        for stem in _stems((figure.kind, *figure.facts, *figure.keywords)):
            index[stem].append(figure.name)
    return dict(index)
