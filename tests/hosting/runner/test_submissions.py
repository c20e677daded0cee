"""Who may hand in a bot, what becomes of it, and who may read it."""

import base64
import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from pencilpit.api.shapes.runner import RUNNER
from pencilpit_client import Client
from tests.api.ladders.bots import NIM, Ladder, erratic, ok, refused
from tests.cli.admin import admin, admin_refusal
from tests.hosting.runner.runners import (
    KEY,
    ONE_AT_A_TIME,
    HandRunner,
    hand_in,
    logs_of,
    settled,
    upload,
)
from tests.redis_server import RedisServer
from tests.servers import eventually

FLAGS = "--max-submissions=4", "--max-bundle-bytes=2000000", "--hosted-matches=4"
OTHER = ONE_AT_A_TIME + "# Another.\n"


def entered(ladder, player):
    return [each["version"] for each in ladder.entries(player) if each["entered"]]


def test_a_bot_is_entered_once_its_trial_is_over_and_the_trial_is_in_no_list(
    server, ada, open_ladder, by_hand
):
    ladder = open_ladder()
    made = ok(upload(ada, ladder), 201)
    assert (made["status"], entered(ladder, ada)) == ("pending", [])
    assert ok(ada.get(f"{NIM}/turns"))["turns"] == []
    by_hand.claim().play_out()
    assert settled(ada, ladder, made)["status"] == "entered"
    (entry,) = ladder.entries(ada)
    assert (entry["version"], entry["hosted"], entry["active"]) == (made["version"], True, True)
    assert ok(ada.get(f"{NIM}/matches/{made['trial']}/record"))["options"] == {"size": 4}
    assert ok(server.public.get(f"{NIM}/matches", params={"player": ada.name}))["items"] == []


def test_a_repeat_is_the_same_submission_until_that_is_withdrawn(ada, open_ladder, by_hand):
    ladder = open_ladder()
    first = ok(upload(ada, ladder), 201)
    assert hand_in(ada, ladder, by=by_hand)["id"] == first["id"] == upload(ada, ladder).json()["id"]
    ok(ada.delete(f"{ladder.path}/entry"))
    assert hand_in(ada, ladder, by=by_hand)["id"] != first["id"]
    assert entered(ladder, ada) == [first["version"]]


def test_a_new_bot_replaces_the_old_one_only_if_it_passes(ada, open_ladder, by_hand):
    ladder = open_ladder()
    old = hand_in(ada, ladder, by=by_hand)
    bad = ok(upload(ada, ladder, "broken"), 201)
    by_hand.claim().report(failed=[0, 0], logs=[{"seat": 0, "output": "hi", "fault": "It broke"}])
    assert settled(ada, ladder, bad)["failure"] == "It broke\n\nIt printed:\nhi"
    assert entered(ladder, ada) == [old["version"]]
    new = hand_in(ada, ladder, OTHER, by=by_hand)
    assert entered(ladder, ada) == [new["version"]]


def test_a_slow_trial_does_not_put_an_older_bot_over_a_newer_one(ada, open_ladder, by_hand):
    ladder = open_ladder()
    old, slow = ok(upload(ada, ladder), 201), by_hand.claim()
    new = hand_in(ada, ladder, OTHER, by=by_hand)
    slow.play_out()
    assert "A later submission" in settled(ada, ladder, old)["failure"]
    assert entered(ladder, ada) == [new["version"]]


def test_a_version_that_has_played_stays_the_same_bot(ada, bob, open_ladder, by_hand):
    ladder = open_ladder(max_matches=100)
    hand_in(ada, ladder, by=by_hand, version="v1")
    hand_in(bob, ladder, by=by_hand)
    by_hand.claim().play_out()
    assert "another version" in refused(
        upload(ada, ladder, OTHER, version="v1"), 422, "invalid_setup"
    )
    ok(ada.delete(f"{ladder.path}/entry"))
    refused(ada.put(f"{ladder.path}/entry", json={"version": "v1"}), 422, "invalid_setup")


def test_source_and_logs_are_for_the_author_and_the_owner(
    server, owner, ada, bob, open_ladder, by_hand
):
    ladder = open_ladder()
    made = hand_in(ada, ladder, by=by_hand)
    path = f"{ladder.path}/submissions/{made['id']}"
    for route in ("", "/source", "/logs"):
        statuses = [each.get(path + route).status_code for each in (ada, owner, bob, server.public)]
        assert statuses == [200, 200, 404, 401]
    with zipfile.ZipFile(io.BytesIO(owner.get(path + "/source").content)) as archive:
        assert archive.read("bot.py").decode() == ONE_AT_A_TIME
    listed = f"{ladder.path}/submissions"
    assert [len(ok(each.get(listed))["items"]) for each in (ada, owner, bob)] == [1, 1, 0]
    refused(bob.get(listed, params={"player": ada.name}), 403, "not_a_player")
    own = Ladder.open(bob)
    refused(bob.get(f"{own.path}/submissions/{made['id']}/source"), 404, "not_found")


def test_a_log_is_shown_only_once_its_match_is_over(owner, ada, open_ladder, by_hand):
    ladder = open_ladder(size=30)
    made, trial = ok(upload(ada, ladder), 201), by_hand.claim()
    trial.report(logs=[{"seat": 0, "output": "my secret is 1234"}])
    assert logs_of(ada, ladder, made) == logs_of(owner, ladder, made) == []
    trial.play_out()
    assert [log["output"] for log in logs_of(owner, ladder, made)] == ["my secret is 1234"]


def test_hosted_bots_stop_at_their_number_and_then_play_only_a_newcomer_or_a_visitor(
    server, ada, bob, open_ladder, by_hand
):
    def play_until_idle():
        while (match := by_hand.claim(wait=0.3)) or ladder.get()["running"]:
            if match:
                match.play_out()
        return {name: row["matches"] for name, row in ladder.standings().items()}

    ladder, cyd, visitor = open_ladder(), server.player("cyd"), server.player("visitor")
    for player in (ada, bob):
        hand_in(player, ladder, by=by_hand)
    eventually(lambda: ladder.get()["started"])
    assert play_until_idle() == {ada.name: 4, bob.name: 4}
    assert ladder.get()["waiting_for"] == "a new bot, as the hosted ones have had their matches"
    hand_in(cyd, ladder, by=by_hand)
    eventually(lambda: ladder.get()["started"] > 4)
    assert play_until_idle()[cyd.name] == 4
    ladder.enter(visitor, max_matches=6)
    with ladder.playing((visitor, erratic)):
        eventually(lambda: play_until_idle().get(visitor.name) == 6)
    assert ladder.get()["ended"] == 4 + 4 + 6


def test_two_submissions_play_a_duel(ada, bob, by_hand):
    body = {"players": [ada.name, bob.name], "options": {"size": 3}, "max_matches": 4}
    duel = ok(ada.post(f"{NIM}/duels", json=body), 201)
    ladder = Ladder(ada, duel["ladder"])
    for player in (ada, bob):
        assert hand_in(player, ladder, by=by_hand)["status"] == "entered"
    for _ in range(4):
        by_hand.claim().play_out()
    assert ladder.finished()["ended"] == 4


def test_the_number_of_submissions_is_limited(ada, open_ladder, by_hand):
    ladder = open_ladder()
    for number in range(4):
        hand_in(ada, ladder, f"{ONE_AT_A_TIME}# {number}", by=by_hand)
    assert "max_submissions" in refused(reply := upload(ada, ladder), 429, "limit_reached")
    assert 86_000 < int(reply.headers["retry-after"]) <= 86_400


def test_uploads_that_come_at_once_and_pass_the_limit_leave_no_files(start_server, outside_plugins):
    server = start_server("--runner-key", KEY, "--max-submissions=2", env=outside_plugins)
    ladder = Ladder.open(ada := server.player())
    with ThreadPoolExecutor(12) as pool:
        replies = pool.map(lambda n: upload(ada, ladder, f"{ONE_AT_A_TIME}# {n}"), range(12))
        assert sorted(each.status_code for each in replies) == [201] * 2 + [429] * 10
    assert len(list((server.data / "bundles").glob("*.zip"))) == 2


def test_a_full_folder_takes_no_new_files_from_anyone(start_server, outside_plugins):
    flags = "--runner-key", KEY, "--max-stored-mb=1", "--max-submissions=1"
    server = start_server(*flags, env=outside_plugins)
    ada, bob, large = server.player(), server.player(), f"{ONE_AT_A_TIME}#{'x' * 600_000}"
    ok(upload(ada, ladder := Ladder.open(ada), large), 201)
    assert "max_stored_mb" in refused(upload(bob, ladder, large + "y"), 403, "hosting_closed")
    assert "raise --max-stored-mb" in server.log
    ok(upload(bob, ladder, large), 201)
    assert len(list((server.data / "bundles").glob("*.zip"))) == 1


def test_a_bot_may_be_larger_than_other_bodies_but_not_than_its_limit(ada, open_ladder, by_hand):
    def padded(size):
        return f"{ONE_AT_A_TIME}#{'x' * size}"

    ladder = open_ladder()
    assert hand_in(ada, ladder, padded(1_900_000), by=by_hand)["status"] == "entered"
    assert "bot.py" in refused(upload(ada, ladder, padded(2_000_000)), 422, "invalid_setup")
    said = refused(upload(ada, ladder, padded(4_100_000)), 413, "too_large")
    assert "(max_upload_bytes); a bot may be 1.9 MB unpacked" in said


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ([{"name": "bot.py"}], "either a `text` or a `base64`"),
        ([{"name": "bot.zip", "base64": "*"}], "not Base64"),
        ([{"name": "a.py", "text": ""}] * 2, "two files named"),
        ([{"name": "bot.zip", "base64": base64.b64encode(b"no").decode()}], "not a zip"),
        ([{"name": "bot.py", "text": ""}, {"name": "../a.py", "text": ""}], "../a.py"),
        ([{"name": "bot.rs", "text": "fn main() {}"}], "No runner here can run rust"),
    ],
)
def test_an_upload_that_cannot_be_played_is_refused_by_name(
    ada, open_ladder, by_hand, files, words
):
    by_hand.renew()
    reply = ada.post(f"{open_ladder().path}/submissions", json={"files": files})
    assert words in refused(reply, 422, "invalid_setup")


def test_other_sites_can_neither_submit_nor_run(server):
    asking = {"Origin": "https://example.org", "Access-Control-Request-Method": "POST"}
    paths = f"{NIM}/matches", f"{NIM}/ladders/main/submissions", f"{RUNNER}/claim"
    replies = [server.public.options(path, headers=asking) for path in paths]
    assert ["access-control-allow-origin" in each.headers for each in replies] == [
        True,
        False,
        False,
    ]


def test_a_players_token_is_no_runners_key_nor_the_reverse(server, ada):
    refused(ada.post(f"{RUNNER}/claim", json={}), 401, "unauthorized")
    refused(server.public.get(f"{RUNNER}/bundles/{'0' * 64}"), 401, "unauthorized")
    refused(server.client(token=KEY).get("/v1/me"), 401, "unauthorized")


def test_the_sdk_submits_and_reads_back(server, ada, open_ladder, by_hand):
    where = "nim", open_ladder().name
    with Client(server.url, ada.token) as client:
        made = client.submit(*where, files={"bot.py": ONE_AT_A_TIME, "table.bin": b"\xff"})
        by_hand.claim().report(late=[[0, 0]], logs=[{"seat": 0, "output": "hmm"}])
        failed = client.submission(*where, made.id, wait=60)
        assert "ran out of time in its trial match, with 10 s a move" in failed.failure
        assert client.submissions(*where) == [failed]
        assert [log.output for log in client.submission_logs(*where, made.id)] == ["hmm"]
        with zipfile.ZipFile(io.BytesIO(client.submission_source(*where, made.id))) as archive:
            assert archive.read("table.bin") == b"\xff"


def test_only_submitters_and_their_guests_may_submit(start_server, outside_plugins):
    server = start_server("--runner-key", KEY, "--submitters=Teacher", env=outside_plugins)
    teacher = server.client(**ok(server.public.post("/v1/players", json={"name": "teacher"}), 201))
    pupil = server.player()
    for ladder in (Ladder.open(teacher), Ladder.open(pupil, players=[pupil.name, "teacher"])):
        assert "--submitters" in refused(upload(pupil, ladder), 403, "hosting_closed")
        ok(upload(teacher, ladder), 201)
    made = ok(upload(pupil, Ladder.open(teacher, players=[pupil.name, "teacher"])), 201)
    assert made["waiting_for"] == "a runner that has python"


def test_a_restored_backup_has_the_bots_and_their_pending_trials(
    server, start_server, outside_plugins, ada, open_ladder, by_hand, tmp_path
):
    ladder, file = open_ladder(), tmp_path / "backup"
    made = ok(upload(ada, ladder, OTHER), 201)
    admin("backup", file, *server.store_flags())
    elsewhere = *server.store_flags(), "--bundles", tmp_path / "wrong"
    assert "was made, but without" in admin_refusal("backup", tmp_path / "partial", *elsewhere)
    by_hand.claim().play_out()

    with RedisServer(tmp_path / "redis") as redis:
        where = (
            "--redis-url",
            redis.url,
            "--redis-prefix",
            server.prefix,
            "--bundles",
            tmp_path / "b",
        )
        admin("restore", file, *where)
        copy = start_server(*where, "--runner-key", KEY, env=outside_plugins)
        source = f"{ladder.path}/submissions/{made['id']}/source"
        again = copy.client(token=ada.token)
        assert again.get(source).content == ada.get(source).content
        HandRunner(copy).claim().play_out()
        assert settled(again, ladder, made)["status"] == "entered"
        copy.stop()
