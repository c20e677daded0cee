"""What the pages of ladders, duels and players read. It is their own, and no part of the API."""

from pencilpit.web.following import duels, ladders, players

operations = [*ladders.operations, *duels.operations, *players.operations]
