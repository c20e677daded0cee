"""A class of 30, from uploads to a Swiss final and a CSV, by the commands of docs/contests.md."""

import csv
import re
import signal
from collections import Counter
from pathlib import Path

from tests.api.ladders.bots import Ladder, ok
from tests.cli.conftest import author as author
from tests.hosting.runner.runners import KEY, RunnerProcess, settled, upload
from tests.servers import PATIENCE, eventually

GUIDE = (Path(__file__).parents[2] / "docs" / "contests.md").read_text()
COMMANDS = re.findall(r"^pencilpit (.*?)(?: +#.*)?$", GUIDE, re.MULTILINE)
ROUNDS = 3

SOUND = """\
import random, time

def play(match):
    if match.ladder == "final":
        {in_the_final}
    best = match.view["left"] % 4
    if best and random.random() < {skill}:
        return {{"type": "take", "count": best}}
    return random.choice(match.legal_moves)
"""
MISCHIEF = {"crasher": "raise ValueError('off by one')", "sleeper": "time.sleep(60)"}
PUPILS = [f"pupil{n:02}" for n in range(25)]
BY_COMMAND = ["ada", *MISCHIEF]
NAMES = {player: f"Pupil {player.title()}" for player in (*BY_COMMAND, *PUPILS, "caller", "absent")}
NAMES["pupil00"] = '=SUM(A1), "Zoë"'


def bot(player):
    skill = PUPILS.index(player) / len(PUPILS) if player in PUPILS else 1
    return SOUND.format(in_the_final=MISCHIEF.get(player, "pass"), skill=skill)


def from_the_guide(start, *more):
    """The guide's first command that starts so, for Nim, with more flags."""
    command = next(each for each in COMMANDS if each.startswith(start))
    return " ".join(["pencilpit", command.replace("gomoku", "nim"), *more])


def sheet(file):
    with file.open(encoding="utf-8-sig", newline="") as opened:
        return list(csv.DictReader(opened))


def test_a_class_goes_from_uploads_to_a_swiss_final_and_a_csv(
    author, start_server, outside_plugins
):
    flags = "--runner-key", KEY, "--lease-seconds=3", "--hosted-matches=1"
    server = start_server(*flags, env=outside_plugins)
    author.env |= {"PENCILPIT_URL": server.url, "LOGNAME": "teacher"}
    with (author.folder / "class.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows([("No", "Name"), *enumerate(NAMES.values())])
    terms = "-o size=7 --move-ms 3000 --closes 'in 1 day'"
    author.run(from_the_guide("ladder open class", terms))
    teacher = server.client(token=author.run("pencilpit token").stdout.strip())
    practice, final = Ladder(teacher, "class"), Ladder(teacher, "final")
    codes = dict(zip(NAMES, (r["code"] for r in sheet(author.folder / "codes.csv")), strict=True))
    assert len(codes) == 30

    with RunnerProcess(server, "--languages=python") as first:
        hand_in(author, server, practice, codes)
        assert re.search(
            r"Pupil Absent +\S+ *\n", author.run(from_the_guide("ladder roster")).stdout
        )
        author.run("pencilpit ladder close class")

        opened = author.run(from_the_guide("ladder open final", f"--rounds {ROUNDS}"))
        assert "It waits for caller to enter" in opened.stdout
        assert author.run(from_the_guide("ladder start")).stdout.endswith("without caller.\n")
        eventually(lambda: final.get("/table")["round"] >= 2, 5 * PATIENCE)
        interrupted = kill_in_mid_match(first, final)

    following = author.start(from_the_guide("ladder follow"))
    author.run(from_the_guide("ladder disqualify"))
    with RunnerProcess(server, "--languages=python"):
        eventually(lambda: final.get(wait=5)["status"] == "finished", 5 * PATIENCE)
    shown = following.finish().stdout
    assert "Pupil Ada (ada) (disqualified)" in shown

    standings, results = (sheet(author.folder / name) for name in ("final.csv", "matches.csv"))
    check_the_results(results, interrupted)
    check_the_standings(standings, results, final.get("/rounds")["items"])
    assert server.public.get(f"{final.path}/standings.csv").status_code == 404
    assert "Traceback" not in server.log


def hand_in(author, server, ladder, codes):
    """Three by the command, one who runs a bot at home and leaves, and the rest by the API."""
    for player in BY_COMMAND:
        author.write(bot(player), "bot.py")
        command = from_the_guide("submit").replace("ada", player).replace("CODE", codes[player])
        assert "is entered on class" in author.run(command).stdout
    clients = {
        player: server.client(**ok(server.public.post("/v1/players", json={"name": player}), 201))
        for player in (*PUPILS, "caller")
    }
    ladder.enter(clients["caller"], code=codes["caller"])
    made = {p: ok(upload(clients[p], ladder, bot(p), code=codes[p]), 201) for p in PUPILS}
    for player, submission in made.items():
        assert settled(clients[player], ladder, submission)["status"] == "entered"


def kill_in_mid_match(runner, ladder):
    """Returns the ids of the matches that it had begun, and not finished."""

    def stopped_with_some():
        runner.process.send_signal(signal.SIGCONT)
        ladder.get(wait=0.05)
        runner.process.send_signal(signal.SIGSTOP)
        ladder.get(wait=0.2)  # For a move that is on its way.
        return {match["id"] for match in ladder.matches(status="playing") if match["step"]}

    begun = eventually(stopped_with_some)
    runner.stop(signal.SIGKILL)
    return begun


def check_the_results(results, interrupted):
    assert interrupted <= {row["match"].lstrip("'") for row in results}
    assert {row["status"] for row in results} == {"finished"}
    assert {row["round"] for row in results} == {str(n + 1) for n in range(ROUNDS)}
    seatings = Counter((row["player_0"], row["player_1"]) for row in results)
    assert set(seatings.values()) == {1}
    forfeits = {
        (row[f"player_{seat}"], row[f"forfeit_{seat}"])
        for row in results
        for seat in (0, 1)
        if row[f"forfeit_{seat}"]
    }
    assert forfeits == {("crasher", "fault"), ("sleeper", "timeout")}
    for row in results:
        assert (row["counted"] == "true") == ("ada" not in (row["player_0"], row["player_1"]))


def check_the_standings(standings, results, rounds):
    *placed, last = standings
    assert (last["player"], last["place"], last["disqualified"]) == ("ada", "", "true")
    rows = {row["player"]: row for row in placed}
    assert rows.keys() == {*PUPILS, *MISCHIEF}
    assert rows["pupil00"]["roster_name"] == "'" + NAMES["pupil00"]
    points = [float(row["points"]) for row in placed]
    assert points == sorted(points, reverse=True)
    assert int(rows["crasher"]["faults"]) and int(rows["sleeper"]["timeouts"])
    counted = [row for row in results if row["counted"] == "true"]
    outcomes = Counter((r[f"player_{n}"], r[f"outcome_{n}"]) for r in counted for n in (0, 1))
    for player, row in rows.items():
        assert int(row["wins"]) == outcomes[player, "win"]
        assert int(row["losses"]) == outcomes[player, "loss"]
    for each in rounds:
        drawn = [player for pairing in each["pairings"] for player in pairing["players"]]
        drawn += [bye["player"] for bye in each["byes"]]
        assert sorted(player for player in drawn if player != "ada") == sorted(rows)
