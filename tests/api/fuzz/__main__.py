"""A long run of Schemathesis over every game, each on a server of its own."""

import argparse
import secrets
import sys
import tempfile
from pathlib import Path

from pencilpit.game.discovery import discover
from tests.api.fuzz.running import fuzzer

AT_LENGTH = """
[phases]
fuzzing.generation.max-examples = {examples}
stateful.generation.max-examples = {scenarios}
"""


def passes(game, seed, examples):
    with tempfile.TemporaryDirectory() as folder, fuzzer(Path(folder)) as fuzz:
        fuzz.play_rated_matches(game)
        config = AT_LENGTH.format(examples=examples, scenarios=4 * examples)
        tags = ["--include-tag=server", f"--include-tag={game}"]
        passed = fuzz.run(f"--seed={seed}", *tags, more_config=config)
        replies, faults = fuzz.replies(), fuzz.faults_logged()
        if faults:
            print(fuzz.server.log)
    succeeded = {reply.operation for reply in replies if reply.status < 300}
    moves = sum(reply.step is not None for reply in replies)
    print(f"{game}: {len(replies)} replies, {moves} of them to accepted moves in live matches")
    print("Never succeeded:", *sorted({reply.operation for reply in replies} - succeeded))
    print(f"{len(faults)} tracebacks in the server's log\n", flush=True)
    return passed and moves and not faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(discover().games))
    parser.add_argument("--seed", type=int, default=secrets.randbits(32))
    parser.add_argument("--examples", type=int, default=25, help="for each operation")
    args = parser.parse_args()
    failed = [game for game in args.games if not passes(game, args.seed, args.examples)]
    return f"Failed with --seed={args.seed}: {', '.join(failed)}" if failed else 0


if __name__ == "__main__":
    sys.exit(main())
