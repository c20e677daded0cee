"""A user of the Python SDK. user.mjs is the same in TypeScript: `play`, `watch` or `me`."""

import os
import sys
import uuid

from pencilpit_client import Client, PencilpitError

with Client(token=os.environ.get("TOKEN")) as client:
    try:
        if sys.argv[1] == "watch":
            print(client.game("nim").name)
        elif sys.argv[1] == "me":
            print(client.me().name)
        else:
            name = client.register(f"py-{uuid.uuid4().hex[:8]}").name
            client.create_match("nim", [name, "house-random"], options={"size": 5})

            def play(match):
                if match.turn == 0:
                    print("thinking", flush=True)
                    sys.stdin.readline()
                return match.legal_moves[0]  # Fetched on a blocking connection of its own.

            client.run("nim", play, matches=1, on_end=lambda match: print(match.result.reason))
            assert not list(client.records("nim", player=name))
    except PencilpitError as error:
        sys.exit(f"{type(error).__name__}: {error}")
