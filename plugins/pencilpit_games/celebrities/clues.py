"""Which clues may be given for a slip."""

from pencilpit_games.celebrities.position import LONGEST_WORD, Slip
from pencilpit_games.celebrities.text import has_control_characters, is_one_word, part_given_away

IDLE_CLUES = ("famous", "clever", "brave", "ancient", "writer", "ruler", "hero", "legend")
"""For random play. Each is legal for nearly any name, in either round."""


def why_not_clue(clue: str, slip: Slip) -> str | None:
    if not clue:
        return "a clue may not be empty; say something, or pass"
    if has_control_characters(clue):
        return "a clue may not hold control characters"
    if slip.round == 2 and not (is_one_word(clue) and len(clue) <= LONGEST_WORD):
        return f"in round two a clue is one word, of at most {LONGEST_WORD} letters and no hyphen"
    if (part := part_given_away(clue, slip.name or "")) is not None:
        return f'the clue gives away "{part}", which is part of the name; say it another way'
    return None
