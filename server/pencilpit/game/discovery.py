"""Finds the installed games. One that fails to load is reported and skipped."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.metadata import Distribution, EntryPoint, entry_points
from traceback import extract_tb

import pluggy

from pencilpit.game import hook
from pencilpit.game.interface import AnyGame
from pencilpit.game.plugin import Plugin, PluginError


@dataclass
class Installed:
    games: dict[str, Plugin] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)
    """One plain message for each plugin or game that was skipped."""
    giving_way: set[str] = field(default_factory=set)
    """The built-in games among `games` whose names a plugin may take."""


def discover(*, built_in_only: bool = False) -> Installed:
    installed = Installed()
    sources: dict[str, EntryPoint] = {}
    # Built-in games load first, so that no plugin can take over their stored matches.
    points = sorted(entry_points(group=hook.GROUP), key=lambda p: (not _built_in(p), p.name))
    points = list(filter(_built_in, points)) if built_in_only else points
    others = {point.name for point in points if not _built_in(point)}
    for point in points:
        if point.name in others and _gives_way(point):
            continue  # Even to a plugin that fails to load, whose matches it could not read.
        try:
            classes = _register(point)
        except (Exception, SystemExit) as error:
            installed.failures.append(_failure(point, error))
            continue
        for cls in classes:
            try:
                plugin = Plugin(cls, is_built_in=_built_in(point))
                if plugin.name in sources and not _gives_way(sources[plugin.name]):
                    raise PluginError(
                        f"the name {plugin.name} is taken by the plugin "
                        f"{_describe(sources[plugin.name])}; change {cls.__name__}.name, or "
                        "uninstall one of the two"
                    )
                installed.games[plugin.name], sources[plugin.name] = plugin, point
            except (Exception, SystemExit) as error:
                installed.failures.append(_failure(point, error))
    installed.games = dict(sorted(installed.games.items()))
    installed.giving_way = {name for name, point in sources.items() if _gives_way(point)}
    return installed


def discover_for(name: str) -> Installed:
    """As much as it takes to find one game: that game alone if it is built in, or else all."""
    plugin = built_in_game(name)
    return discover() if plugin is None else Installed({name: plugin})


def built_in_game(name: str) -> Plugin | None:
    """One of our own games, without loading any other, unless a plugin may have its name."""
    points = entry_points(group=hook.GROUP)
    for point in filter(_built_in, points.select(name=name)):
        if _gives_way(point) and not all(map(_built_in, points)):
            return None
        for cls in _register(point):
            if cls.name == name:
                return Plugin(cls, is_built_in=True)
    return None


def _built_in(point: EntryPoint) -> bool:
    return point.dist is not None and _is_ours(point.dist)


@lru_cache(maxsize=32)
def _is_ours(package: Distribution) -> bool:
    """Kept, since each reading of a package's name parses its whole README."""
    return package.name == "pencilpit"


def _gives_way(point: EntryPoint) -> bool:
    """A game that was not in the first release sets this: someone's plugin may have its name."""
    return _built_in(point) and getattr(point.load(), "GIVES_WAY", False)


def _register(point: EntryPoint) -> list[type[AnyGame]]:
    # A manager for each plugin, so that one which raises takes no other with it.
    manager = pluggy.PluginManager(hook.GROUP)
    manager.add_hookspecs(hook)
    manager.register(point.load(), name=point.name)
    answers = manager.hook.register_games()
    if not all(isinstance(answer, Iterable) for answer in answers):
        raise PluginError("register_games() must return a list of game classes, such as [MyGame]")
    classes = [cls for answer in answers for cls in answer]
    if not classes:
        raise PluginError(
            "it registers no game; add a register_games() that is marked @hookimpl and returns "
            "a list of game classes"
        )
    return classes


def _describe(point: EntryPoint) -> str:
    package = f", from the package {point.dist.name}" if point.dist else ""
    return f"{point.name} ({point.value}{package})"


def _failure(point: EntryPoint, error: BaseException) -> str:
    cause = str(error)
    if not isinstance(error, PluginError):
        cause = f"{type(error).__name__}: {error}{_place(error)}; mend or uninstall it"
    return f"Skipped the plugin {_describe(point)}: {cause}"


def _place(error: BaseException) -> str:
    # Import errors end in the import machinery, and a SyntaxError names its own place.
    last = extract_tb(error.__traceback__)[-1]
    return "" if last.filename.startswith("<") else f" ({last.filename}, line {last.lineno})"
