"""A server finds that its rules are current, and a newer one takes over before it acts on that."""

import asyncio
from typing import ClassVar

import pytest

from pencilpit.game.plugin import Plugin
from pencilpit.service.service import Service
from pencilpit.service.settings import Settings
from pencilpit.store.ladders import reading
from pencilpit.store.opening import connect
from pencilpit_games.tic_tac_toe import TicTacToe
from tests.redis_server import RedisServer


class Revised(TicTacToe, frozen=True):
    version: ClassVar[int] = 2


@pytest.mark.parametrize("moment", ["before it reads", "before it commits"])
def test_its_house_bots_stay_off_the_new_main(tmp_path, monkeypatch, moment):
    async def run(url):
        connection, _ = await connect(url, "test")
        try:
            old, new = (
                Service(connection, "test", {game.name: Plugin(game)}, Settings()).games[game.name]
                for game in (TicTacToe, Revised)
            )
            assert await old.upgrade.run()
            commit = old.store.commit

            async def overtaken(commits):
                assert await new.upgrade.run()
                return await commit(commits)

            if moment == "before it reads":
                assert await new.upgrade.run()
            else:
                monkeypatch.setattr(old.store, "commit", overtaken)
            for game in (old, new):
                await game.entries.enter_house(game.ladders.main)
            return (await reading.roster(new.store, "main"))[0]
        finally:
            await connection.close()

    with RedisServer(tmp_path) as redis:
        entries = asyncio.run(run(redis.url))
    assert {entry.key for entry in entries} == {"house-random|2", "house-search|2"}
