"""Where the pages' own data is, and the game or the player that a path names."""

from msgspec.structs import replace

from pencilpit.api.operation.declaration import Call
from pencilpit.game.reading import quote
from pencilpit.match.refusal import Refusal

GAME = "/data/games/{game}"
PLAYER = "/data/players/{name}"


def in_its_game(call: Call) -> Call:
    if (game := call.service.games.get(call.path["game"])) is None:
        raise Refusal("not_found", f"No game is named {quote(call.path['game'])}")
    return replace(call, game=game)


def in_every_game(call: Call) -> list[Call]:
    return [replace(call, game=game, path={}) for game in call.service.games.values()]


async def its_player(call: Call) -> str:
    return (await call.service.players.profile(call.path["name"])).name
