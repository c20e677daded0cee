import json
import random
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from pencilpit.game.plugin import Plugin
from pencilpit.house.strategy import HouseBot
from pencilpit_client import Client
from pencilpit_games.gomoku.rules import Gomoku
from tests.client.proxy import proxy
from tests.house.odd_game import Bigger
from tests.processes import Marker
from tests.servers import PATIENCE, Server, environment, eventually, install_plugins, unique


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    folder = tmp_path_factory.mktemp("odd")
    env = install_plugins(folder / "plugins", odd_game=Path(__file__).with_name("odd_game.py"))
    with Server(folder, env=env | {"SLOW_WHILE": str(folder / "slow")}, house=True) as server:
        yield server


@pytest.fixture
def me(odd):
    with Client(odd.url) as client:
        client.name = client.register(unique("me")).name
        yield client


def challenge(me, bot, **terms):
    return me.create_match("bigger", [bot, me.name], **terms).id


def reply_of(me, match):
    """The house bot's move, which the four-line bot then answers."""
    turn = me.match("bigger", match, wait=60)
    assert me.move(turn, random.choice(turn.legal_moves)).result.reason == "rules"
    return me.record("bigger", match).moves[0].move


def test_house_random_plays_a_game_whose_moves_cannot_be_listed(me):
    assert reply_of(me, challenge(me, "house-random")) >= 100


def test_a_strategy_that_raises_is_logged_once_and_moves_at_random(odd, me):
    for _ in range(2):
        assert reply_of(me, challenge(me, "house-broken")) >= 100
    assert odd.log.count("ZeroDivisionError") == 1


def test_a_slow_bot_holds_up_no_other(odd, me):
    waiting = challenge(me, "house-slow")
    eventually((odd.folder / "slow").exists)
    assert reply_of(me, challenge(me, "house-quick")) == 7
    (odd.folder / "slow").unlink()
    assert reply_of(me, waiting) == 8


def test_a_bot_that_is_out_of_time_moves_at_random_and_does_not_think(me):
    bot = HouseBot(Plugin(Bigger), "house-quick")
    match = me.create_match("bigger", [me.name, "house-random"])
    assert bot(match) == 7
    match.clock.left_ms[0] = 1000
    assert bot(match) >= 100


def test_every_house_bot_of_every_game_for_two_moves(server):
    with Client(server.url) as me:
        name = me.register(unique("me")).name
        games = [game for game in me.games() if 2 in game.seats]
        matches = [me.create_match(game.name, [bot, name]) for game in games for bot in game.bots]
        for match in matches:
            assert me.match(match.game, match.id, wait=60, after=0).step == 1, match.players
            me.resign(match.game, match.id)
    assert "house bots:" not in server.log


@pytest.mark.parametrize("ending", ["stdin closes", "kill -9"])
def test_the_house_is_idle_until_asked_and_leaves_nothing_behind(server, ada, ending):
    marker, body = Marker(), {"players": [ada.name, "house-random"]}
    with proxy(server) as watched:
        house = subprocess.Popen(
            [sys.executable, "-m", "pencilpit.house"],
            env=environment(marker.env),
            stdin=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        # It only ever sees a token, so it can as well play for ada.
        print(
            json.dumps({"url": watched.url, "tokens": {"house-search": ada.token}}),
            file=house.stdin,
        )
        house.stdin.flush()

        def asked():
            return [each for each in watched.requests if "/tic-tac-toe/turns" in each.path]

        eventually(lambda: len(asked()) == 2)
        assert "wait=25" in asked()[-1].path
        assert list(marker.commands()) == [house.pid]
        house.send_signal(signal.SIGINT)
        match = ada.post("/v1/games/tic-tac-toe/matches", json=body).json()["id"]
        assert ada.get(f"/v1/games/tic-tac-toe/matches/{match}?wait=60&after=0").json()["step"]
        assert len(marker.commands()) == 2
        if ending == "kill -9":
            house.kill()
        assert house.communicate(timeout=PATIENCE)[1] == ""
    eventually(lambda: not marker.commands())


@pytest.mark.parametrize("name", ["house-random", "house-search", "house-builder"])
def test_a_repeatable_bot_follows_the_seed_and_not_the_clock(server, name):
    with Client(server.url) as me:
        players = [me.register(unique("me")).name, "house-random"]
        match = me.create_match("gomoku", players, options={"size": 7})
    bot = HouseBot(Plugin(Gomoku), name, repeatable=True)

    def moves(left_ms):
        match.clock.left_ms[0] = left_ms
        return [random.seed(seed) or bot(match) for seed in range(2)]

    assert moves(60_000) == moves(0)
