"""Runners for tests: real ones, and one that is driven by hand."""

import json
import signal
import subprocess
import sys
import textwrap

from pencilpit.api.shapes.runner import PROTOCOL, RUNNER
from tests.api.ladders.bots import ok
from tests.servers import PATIENCE, environment, eventually, unique

KEY = "a-key-for-test-runners"

ONE_AT_A_TIME = """\
def play(match):
    return {"type": "take", "count": 1}
"""


class RunnerProcess:
    """`pencilpit runner`, for a server that has `--runner-key KEY`."""

    def __init__(self, server, *flags, key=KEY):
        self._log = server.folder / f"{unique('runner')}.log"
        command = [sys.executable, "-m", "pencilpit", "runner", "--url", server.url, "--cores=1"]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*command, *flags],
                env=environment({"PENCILPIT_RUNNER_KEY": key}),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    @property
    def log(self):
        return self._log.read_text()

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(PATIENCE)

    def __enter__(self):
        eventually(lambda: "is running bots" in self.log or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        return self

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGCONT)
        self.stop()


class HandRunner:
    """It speaks as a runner does, and runs no bot."""

    def __init__(self, server, *languages):
        self._client = server.client(token=KEY)
        self._hello = {"protocol": PROTOCOL, "languages": languages or ["python"]}

    def call(self, path, body):
        return ok(self._client.post(RUNNER + path, json=body))

    def claim(self, wait=PATIENCE):
        """Gives None if nothing comes."""
        assignment = self.call("/claim", self._hello | {"wait": wait})["assignment"]
        return assignment and HeldMatch(self, assignment)

    def renew(self, *held):
        self.call("/renew", self._hello | {"held": [each.holding for each in held]})


class HeldMatch:
    def __init__(self, runner, assignment):
        self.holding, self.state = assignment["holding"], assignment["state"]
        self.id = self.holding["match"]
        self.seats = sorted(map(int, assignment["bots"]))
        self.is_suspect = assignment["is_suspect"]
        self._runner = runner

    def report(self, **parts):
        self.state = self._runner.call("/report", {"holding": self.holding, **parts})
        return self.state

    def move(self, move=None, ms=1, **parts):
        """By default the first legal move of the first seat that is to move."""
        turn = (self.state["turns"] or self.report(wait=PATIENCE)["turns"])[0]
        move = json.dumps(move or turn["match"]["legal_moves"][0])
        sent = {"seat": turn["seat"], "turn": turn["turn"], "move": move, "ms": ms, "note": None}
        return self.report(move=sent, **parts)

    def play_out(self):
        while not self.state["is_done"]:
            self.move() if self.state["turns"] else self.report(wait=PATIENCE)

    def give_back(self):
        self._runner.call("/give-back", self.holding)


def upload(player, ladder, source=ONE_AT_A_TIME, name="bot.py", wait=0, **fields):
    """The reply, whatever it is."""
    body = {"files": [{"name": name, "text": textwrap.dedent(source)}], **fields}
    return player.post(f"{ladder.path}/submissions", params={"wait": wait}, json=body)


def settled(player, ladder, submission):
    path = f"{ladder.path}/submissions/{submission['id']}"
    found = ok(player.get(path, params={"wait": PATIENCE}))
    assert found["status"] != "pending"
    return found


def hand_in(player, ladder, *source, by=None, **fields):
    """The submission once it is settled, by a real runner or else `by` a `HandRunner`."""
    made = ok(upload(player, ladder, *source, **fields), 201)
    if by is not None:
        trial = by.claim()
        assert trial.id == made["trial"]
        trial.play_out()
    return settled(player, ladder, made)


def logs_of(player, ladder, submission):
    return ok(player.get(f"{ladder.path}/submissions/{submission['id']}/logs"))["items"]
