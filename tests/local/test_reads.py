"""Bots that call the server while they think."""

import json

import msgspec
import pytest

from pencilpit.api.local_reads import LocalReads
from pencilpit.game.discovery import discover
from pencilpit.game.plugin import Plugin
from pencilpit.match.refusal import Refusal
from pencilpit_client.protocol import Reply
from tests.local.dealt import Dealt
from tests.local.test_live_match import BID, answer, begin

MATCH = "/v1/games/dealt/matches/m"


def reads_of(live, plugin=None, same_deals=False):
    players = {"a's": "a", "b's": "b"}
    reads = LocalReads(plugin or Plugin(Dealt), players, {"m": live}, same_deals)
    return lambda path, token="": json.loads(msgspec.json.encode(reads.answer("GET", path, token)))


def test_bots_page_their_moves_and_use_the_client(author):
    sdk = author.write("""\
        import os
        from pencilpit_client import ApiError, Client
        client = Client(token=os.environ["PENCILPIT_TOKEN"])
        assert "ghost" in client.file("ghost", "words.txt").split()
        def play(match):
            assert client.match("dealt", match.id).view == match.view
            assert client.me().name == match.players[match.seat]
            try:
                client.enter("dealt", "main")
            except ApiError as error:
                print(error)
            return match.legal_moves[599]
        """)
    program = author.write("""\
        import json, os, sys, urllib.request
        headers = {"Authorization": f"Bearer {os.environ['PENCILPIT_TOKEN']}"}
        for match in map(json.loads, sys.stdin):
            path = f"/v1/games/dealt/matches/{match['id']}/legal-moves?offset=550&limit=1"
            request = urllib.request.Request(os.environ["PENCILPIT_URL"] + path, headers=headers)
            print(json.dumps(json.load(urllib.request.urlopen(request))["items"][0]), flush=True)
        """)
    job = author.run(f"pencilpit arena {sdk} {program} -g dealt -n 2 --save out")
    assert "This run has no server" in job.stderr
    for file in (author.folder / "out").iterdir():
        assert {each["move"]["amount"] for each in json.loads(file.read_text())["moves"]} == {
            550,
            599,
        }


def test_a_game_reads_as_on_a_server(ada):
    get = reads_of(None, discover().games["ghost"])
    assert get("/v1/games/ghost") == ada.get("/v1/games/ghost").json()


def test_no_secret_is_read_before_the_end():
    answer(live := begin(Plugin(Dealt)), Reply(BID, note="a bluff"))
    get, cards = reads_of(live), live.match.position.state.cards
    assert [get(MATCH, token)["view"] for token in ("a's", "b's", "")] == [*cards, None]
    assert get(f"{MATCH}/moves", "a's")["items"][0]["note"] == "a bluff"
    (hidden,) = get(f"{MATCH}/moves", "b's")["items"]
    assert (hidden["move"], hidden.get("note")) == (None, None)
    for path, token in ((f"{MATCH}/record", "a's"), (f"{MATCH}/legal-moves", ""), (MATCH, "mine")):
        with pytest.raises(Refusal):
            get(path, token)
    answer(live, Reply(BID))
    assert get(f"{MATCH}/record")["seed"] == "00" * 16


def test_a_shared_deal_stays_secret_after_the_end():
    answer(live := begin(Plugin(Dealt)), Reply(BID), Reply(BID))
    with pytest.raises(Refusal, match="shares its deal"):
        reads_of(live, same_deals=True)(f"{MATCH}/record", "a's")


def test_samples_differ_from_each_other_and_repeat_from_run_to_run():
    runs = [reads_of(begin(Plugin(Dealt))) for _ in range(2)]
    draws = [[get(f"{MATCH}/legal-moves?sample=5", "a's") for _ in range(2)] for get in runs]
    assert draws[0] == draws[1]
    assert draws[0][0] != draws[0][1]


def test_a_program_hears_of_endings_and_goes_without_legal_moves_on_request(author):
    program = author.write("""\
        import json, sys
        print('{"pencilpit": {"endings": true, "legal_moves": false}}', flush=True)
        for match in map(json.loads, sys.stdin):
            assert match["legal_moves"] is None
            if match["result"]:
                print("ended", match["id"], file=sys.stderr, flush=True)
            else:
                print('{"type": "take", "count": 1}', flush=True)
        """)
    job = author.run(f"pencilpit arena {program} house-random -g nim -n 8")
    assert len({line for line in job.stderr.splitlines() if line.startswith("ended")}) == 8


@pytest.mark.parametrize("game", ["nim", "dealt"])
def test_a_bot_that_resigns_by_a_request_has_no_fault(author, game):
    bot = author.write("""\
        import os
        from pencilpit_client import Client
        client = Client(token=os.environ["PENCILPIT_TOKEN"])
        def play(match):
            assert client.resign(match.game, match.id).outcome == "loss"
            return match.legal_moves[0] if match.pair % 2 else None
        """)
    job = author.run(f"pencilpit arena {bot} house-random -g {game} -n 8 --json")
    row = job.json["items"][1]
    assert (row["losses"], row["resignations"], row["faults"]) == (8, 8, 0)
