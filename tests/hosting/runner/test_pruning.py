"""`pencilpit admin prune`, beside a server that is running."""

import io
import subprocess
import sys
import zipfile
from itertools import count
from random import Random

import pytest

from pencilpit.store.hosting.bundle_files import BundleFiles
from tests.api.ladders.bots import NIM, ok, refused
from tests.cli.admin import admin, admin_refusal
from tests.hosting.runner.runners import ONE_AT_A_TIME, hand_in, settled, upload
from tests.servers import PATIENCE, environment, eventually, unique

SOURCES = (f"{ONE_AT_A_TIME}# {number}\n" for number in count())


@pytest.fixture
def prune(server):
    return lambda days=0: admin("prune", "--days", days, *server.store_flags())


@pytest.fixture
def files(server):
    (files := BundleFiles(server.data / "bundles")).prepare()
    return files


def source(player, ladder, submission):
    return player.get(f"{ladder.path}/submissions/{submission['id']}/source")


def kept(player, ladder, *submissions):
    return [source(player, ladder, each).status_code == 200 for each in submissions]


def failing(player, ladder, by_hand, text):
    made = ok(upload(player, ladder, text), 201)
    by_hand.claim().report(failed=[0, 0], logs=[{"seat": 0, "output": "", "fault": "It broke"}])
    return settled(player, ladder, made)


def test_only_old_bots_that_nothing_will_play_are_deleted(
    server, ada, open_ladder, by_hand, prune, tmp_path
):
    ladder, first = open_ladder(), next(SOURCES)
    replaced, entered = (hand_in(ada, ladder, each, by=by_hand) for each in (first, next(SOURCES)))
    failed = failing(ada, ladder, by_hand, next(SOURCES))
    pending = ok(upload(ada, ladder, next(SOURCES)), 201)
    prune(days=1)
    assert all(kept(ada, ladder, replaced, failed, entered, pending))
    prune()
    assert kept(ada, ladder, replaced, failed, entered, pending) == [False, False, True, True]
    assert "pruned" in refused(source(ada, ladder, failed), 404, "not_found")
    admin("backup", tmp_path / "whole", *server.store_flags())

    by_hand.claim().play_out()
    again = hand_in(ada, ladder, first, by=by_hand)
    with zipfile.ZipFile(io.BytesIO(source(ada, ladder, again).content)) as archive:
        assert archive.read("bot.py").decode() == first


def test_a_withdrawn_bot_stays_until_its_matches_are_over(ada, open_ladder, by_hand, prune):
    ladder = open_ladder(players=[ada.name, "house-random"], max_matches=2)
    made = hand_in(ada, ladder, next(SOURCES), by=by_hand)
    eventually(lambda: ladder.get()["started"] == 2)
    ok(ada.delete(f"{ladder.path}/entry"))
    prune()
    assert kept(ada, ladder, made) == [True]
    for _ in range(2):
        by_hand.claim().play_out()
    eventually(lambda: ladder.get()["status"] == "finished")
    prune()
    assert kept(ada, ladder, made) == [False]


def test_a_bot_stays_for_a_ladder_that_took_it_over_also_once_that_is_finished(
    ada, bob, owner, open_ladder, by_hand, prune
):
    ladder = open_ladder()
    made = hand_in(ada, ladder, next(SOURCES), by=by_hand)
    final = open_ladder(players=[ada.name, bob.name], entries_from=ladder.name)
    ok(ada.delete(f"{ladder.path}/entry"))
    ok(owner.post(f"{final.path}/abort"))
    prune()
    assert kept(ada, ladder, made) == [True]


def test_a_file_that_the_store_does_not_name_and_a_wrong_folder_are_left_alone(
    server, ada, open_ladder, by_hand, prune, files, tmp_path
):
    failed = failing(ada, ladder := open_ladder(), by_hand, next(SOURCES))
    assert "none of the hosted" in admin_refusal(
        "prune", *server.store_flags(), "--bundles", tmp_path
    )
    (foreign := files.folder / f"{'0' * 64}.zip").write_bytes(b"")
    prune()
    assert (kept(ada, ladder, failed), foreign.exists()) == ([False], True)


def test_nothing_is_put_to_a_new_use_while_it_prunes(ada, owner, open_ladder, by_hand, files):
    ladder, text = open_ladder(), next(SOURCES)
    final = {
        "name": unique("final"),
        "players": [ada.name, owner.name],
        "entries_from": ladder.name,
    }
    with files.hold(alone=True):
        refused(upload(ada, ladder, text), 503, "unavailable")
        refused(owner.post(f"{NIM}/ladders", json=final), 503, "unavailable")
    assert hand_in(ada, ladder, text, by=by_hand)["status"] == "entered"


def test_it_waits_for_a_backup(server, ada, open_ladder, by_hand):
    def start(*words):
        command = [sys.executable, "-m", "pencilpit", "admin", *words, *server.store_flags()]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, env=environment(), **pipes)

    # It is more than a pipe holds, so the backup cannot end until it is read.
    large = f"{next(SOURCES)}#{Random(0).randbytes(1 << 20).hex()}"
    failed = failing(ada, ladder := open_ladder(), by_hand, large)
    with start("backup", "-") as backup:
        assert backup.stdout.read(1)
        with start("prune", "--days=0") as pruning:
            said, kept_meanwhile = pruning.stderr.readline(), kept(ada, ladder, failed)
            backup.stdout.read()
            assert (backup.wait(PATIENCE), pruning.wait(PATIENCE)) == (0, 0)
    assert said.startswith(b"Waiting for")
    assert kept_meanwhile + kept(ada, ladder, failed) == [True, False]
