import json


def saved(author, folder):
    """A folder's records, in the order of their pairs."""
    records = [json.loads(file.read_text()) for file in (author.folder / folder).iterdir()]
    return sorted(records, key=lambda record: (record["pair"], record["players"]))


def games(records):
    """Just what repeats from run to run, and from host to host."""
    kept = ("pair", "players", "versions", "seed", "options", "clock", "result", "status", "rated")
    return [
        {name: record[name] for name in kept}
        | {"moves": [move | {"ms": 0} for move in record["moves"]]}
        for record in records
    ]


def opening(record):
    return [move["move"] for move in record["moves"] if move.get("opening")]
