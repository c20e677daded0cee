"""Playing a sample's matches, and keeping what is said of them."""

from tests.api.play import ok

SLOW = {"move_ms": 600_000, "bank_ms": 0}
LEFT_OUT = {"left_ms", "active", "legal_moves", "waiting_for"}
"""Fields that differ from one moment to the next, or are long and follow from the view."""


def play(url, seats, most):
    """Make random moves. Returns each as its player, path, body and reply."""
    made = []
    while len(made) < most and (to_move := ok(seats[0].get(url))["to_move"]):
        player = seats[to_move[0]]
        (move,) = ok(player.get(f"{url}/legal-moves?sample=1"))["items"]
        body = {"turn": ok(player.get(url))["turn"], "move": move, "note": "at random"}
        path = f"{url}/moves?legal=false"
        made.append([player.name, path, body, lasting(ok(player.post(path, json=body)))])
    return made


def lasting(value):
    if isinstance(value, dict):
        return {k: lasting(v) for k, v in value.items() if k not in LEFT_OUT}
    return list(map(lasting, value)) if isinstance(value, list) else value
