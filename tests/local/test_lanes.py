"""Spare lanes, with programs that note each of their starts."""

import sys
from datetime import UTC, datetime

import pytest

from pencilpit.game.plugin import Plugin
from pencilpit.ladder.model import Entry, Ladder
from pencilpit.local import referee
from pencilpit.local.ladder import LocalLadder
from pencilpit.local.lanes import Lanes
from pencilpit.local.messages import LaneSetup
from pencilpit.match.clock import Clock
from pencilpit_client.source import Source
from tests.outside.nim import Nim

PROGRAM = """\
import os, sys
if "alone" in sys.argv and os.path.exists("started"):
    sys.exit(3)
open("started", "w").close()
for line in sys.stdin:
    print('{"move": {"type": "take", "count": 1}, "note": %d}' % os.getpid(), flush=True)
""".replace("for line", """print('{"pencilpit": {"notes": true}}', flush=True)\nfor line""")


class Processes:
    def __init__(self):
        self.seen = set()

    def played(self, fixture, played):
        assert played.reason == "rules"
        self.seen.update(note.partition('"')[0] for note in played.record.split('"note":"')[1:])

    def dropped(self, fixture):
        pass


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize(("habit", "copies"), [("sociable", 2), ("alone", 1)])
def test_a_spare_lane_is_used_only_if_its_bots_start(tmp_path, monkeypatch, habit, copies):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(referee.LocalReferee, "_is_held_up_by_lanes", lambda self: True)
    plugin, now, players = Plugin(Nim), datetime.now(UTC), ("mine", "house-random")
    ladder = Ladder("arena", None, b'{"size": 5}', Clock(60_000, 0), now, players, 10**6)
    source = Source("mine", None, (sys.executable, "-S", "-c", PROGRAM, habit))
    sources = {"mine": source, "house-random": None}
    setup = LaneSetup(plugin, ladder, sources, {}, keeps_records=True)
    processes, answered = Processes(), []
    with Lanes(setup, 1, 1, print) as lanes:
        while not (reports := lanes.receive(1)):
            pass
        versions = reports[0].versions
        entries = [Entry(name, versions[name], n, now, 128) for n, name in enumerate(players)]
        local, read = LocalLadder(plugin, ladder, entries), lanes._reports
        monkeypatch.setattr(lanes, "_reports", lambda link: answered.append(link) or read(link))
        heard_at = None
        for _ in referee.LocalReferee(local, lanes, 32, processes).play():
            if len(set(answered)) == 2:
                heard_at = heard_at or local.progress.ended + 1
                if local.progress.ended > heard_at + 200:
                    break
        assert lanes.count == copies
    assert len(processes.seen) == copies
