"""Every operation of the API, in the order of the reference."""

from pencilpit.api.operation.declaration import Operation
from pencilpit.api.routes import (
    duels,
    entries,
    export,
    games,
    health,
    ladders,
    match_lists,
    organising,
    players,
    playing,
    standings,
    submissions,
    tournaments,
    turns,
    watching,
)

OPERATIONS: list[Operation] = [
    *players.operations,
    *games.operations,
    *playing.operations,
    *match_lists.operations,
    *watching.operations,
    *turns.operations,
    *ladders.operations,
    *entries.operations,
    *organising.operations,
    *submissions.operations,
    *standings.operations,
    *tournaments.operations,
    *export.operations,
    *duels.operations,
    *health.operations,
]
