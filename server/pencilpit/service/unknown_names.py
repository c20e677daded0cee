"""Telling a filter that matches nothing from one that names something which does not exist."""

from pencilpit.match.filters import MatchFilter
from pencilpit.match.refusal import Refusal
from pencilpit.service.players import Players
from pencilpit.service.service import GameService
from pencilpit.store.versions import was_entered


async def unknown_names(
    players: Players, game: GameService, wanted: MatchFilter, caller: str | None
) -> list[str]:
    """A sentence for each. The players' names may be in any case."""
    found, is_member = [], False
    if wanted.ladder:
        try:
            is_member = (await game.access.ladder(wanted.ladder, caller))[0].admission.hidden
        except Refusal:
            found.append(f"{game.plugin.name} has no ladder named {wanted.ladder}")
    sides = (wanted.player, wanted.version), (wanted.opponent, wanted.opponent_version)
    for name, version in sides:
        player = await players.spelling(name) if name else None
        sees_hidden = is_member or (caller is not None and caller == player)
        if name and player is None:
            found.append(f"No player is named {name}")
        elif version and not await was_entered(game.store, version, player, sees_hidden):
            who = f"{player} has never" if player else "Nobody has"
            found.append(f"{who} entered a version named {version} in {game.plugin.name}")
    return list(dict.fromkeys(found))
