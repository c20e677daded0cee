"""A game class as the server holds it: checked, with its types and their codecs."""

from functools import lru_cache
from typing import Any

import msgspec

from pencilpit.game.interface import AnyGame, Game
from pencilpit.game.reading import Reader
from pencilpit.game.traits import TRAITS, declares
from pencilpit.game.vetting import (
    HOUSE_PREFIX,
    PluginError,
    type_arguments,
    vet_class,
    vetted_bots,
    vetted_types,
)

__all__ = ["HOUSE_PREFIX", "Plugin", "PluginError"]


class Plugin:
    def __init__(self, cls: type[AnyGame], *, is_built_in: bool = False) -> None:
        """A built-in game is vetted by its tests, and not again at every start."""
        if not is_built_in:
            vet_class(cls)
        self.is_built_in = is_built_in
        self.cls = cls
        self.name = cls.name
        self.title = cls.title or cls.name.replace("-", " ").title()
        self.version = cls.version
        self.seats = tuple(cls.seats)
        self.main_seats = 2 if 2 in self.seats else min(self.seats)
        """The seats of its main ladder, and of any other that does not say."""
        self._traits = {trait for trait in TRAITS if declares(cls, trait)}
        supplies_openings = self.defines("default_opening_moves")
        self.default_opening_moves = cls.default_opening_moves if supplies_openings else 0
        types = type_arguments(cls) if is_built_in else vetted_types(cls)
        self.state_type, self.move_type, self.view_type = types
        self.default = cls()
        self.options: Reader[AnyGame] = Reader(cls)
        self.moves: Reader[Any] = Reader(self.move_type)
        self.decode_state = msgspec.json.Decoder(self.state_type).decode
        self.decode_move = msgspec.json.Decoder(self.move_type).decode
        self.decode_options = lru_cache(maxsize=256)(msgspec.json.Decoder(cls).decode)
        """From a match's stored options, which are JSON, to its game."""
        own = vetted_bots(self.default)
        search = ["house-search"] if self.defines("imagine") else []
        self.bots = tuple(dict.fromkeys(["house-random", *own, *search]))
        """The house bots that play it."""
        self.anchor = own[0] if own else "house-random"
        """The house bot that stands at 1500."""
        self.rules = cls.rules()
        self.files = cls.files()

    def defines(self, method: str) -> bool:
        if method in TRAITS:
            return method in self._traits
        return getattr(self.cls, method) is not getattr(Game, method)
