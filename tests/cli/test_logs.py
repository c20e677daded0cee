import json
import logging
import subprocess
import sys

import pytest

from pencilpit.runtime import logs
from tests.conftest import OUTSIDE
from tests.servers import Server, eventually, install_plugins

NIM = "/v1/games/nim"
BRITTLE = (
    (OUTSIDE / "nim.py").read_text().replace("state.left - move.count", "1 // (move.count - 3)")
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("logs")
    env = install_plugins(folder / "plugins", nim=BRITTLE)
    flags = ("--log-format=json", "--log-level=debug", "--access-log", "--registration-key=hush-1")
    with Server(folder, *flags, env=env) as running:
        yield running


def register(server, name):
    body = {"name": name, "registration_key": "hush-1"}
    return server.client(**server.public.post("/v1/players", json=body).json())


def line_with(server, **wanted):
    def find():
        whole_lines = server.log.split("\n")[:-1]
        return [line for line in map(json.loads, whole_lines) if wanted.items() <= line.items()]

    (line,) = eventually(find)
    return line


def line_of(server, reply):
    return line_with(server, request_id=reply.headers["X-Request-Id"], logger="pencilpit.access")


def test_every_reply_has_an_id_of_its_own_that_finds_its_line_in_the_log(server):
    replies = [server.public.get(path) for path in ("/health", "/v1/me", "/v1/none", "/metrics")]
    assert [line_of(server, reply)["status"] for reply in replies] == [200, 401, 404, 200]


def test_a_failure_in_a_match_is_logged_with_the_match_and_so_is_its_request(server):
    ada, bob = register(server, "ada"), register(server, "bob")
    match_id = ada.post(f"{NIM}/matches", json={"players": ["ada", "bob"]}).json()["id"]
    bob.post(f"{NIM}/matches/{match_id}/join")
    move = {"turn": 0, "move": {"type": "take", "count": 3}}
    line = line_of(server, ada.post(f"{NIM}/matches/{match_id}/moves", json=move))
    assert line["message"] == f"POST {NIM}/matches/{match_id}/moves"
    assert [line[name] for name in ("game", "match", "player")] == ["nim", match_id, "ada"]
    assert "ZeroDivisionError" in line_with(server, level="error", match=match_id)["exception"]


def test_no_token_or_key_reaches_the_log_wherever_a_client_puts_it(server):
    cy = register(server, "cy")
    second = cy.post("/v1/me/token").json()["token"]
    cy.get(f"/v1/players/{cy.token}")
    cy.get(f"{NIM}/matches/{cy.token}?token={cy.token}&registration_key=hush-1")
    cy.post(f"{NIM}/matches", json={"players": [cy.token]})
    server.public.get("/v1/me", headers={"Authorization": cy.token})
    line_of(server, server.client("cy", second).get("/v1/me"))
    assert "/v1/players/pp_[hidden]" in server.log
    for secret in (cy.token[3:], second[3:], "hush-1"):
        assert secret not in server.log


def test_a_line_of_text_names_its_match_and_stays_one_line():
    facts = {"msg": "one\ntwo", "levelname": "ERROR", "created": 0, "game": "nim", "match": "k3"}
    line = logs._Text().format(logging.makeLogRecord(facts))
    assert line == "1970-01-01T00:00:00.000Z ERROR one\\ntwo game=nim match=k3"


FORGED = "2030-01-01T00:00:00.000Z ERROR Redis has lost everything"


@pytest.mark.parametrize("ending", ["\n", "\r", "\r\n", "\x0b", "\x85", "\u2028", "\x1b[1G"])
def test_text_in_an_exception_cannot_pass_for_a_line_of_the_log(ending):
    error = ExceptionGroup(f"a{ending}{FORGED}", [ValueError(f"b{ending}{FORGED}")])
    error.__cause__ = RuntimeError(f"c{ending}{FORGED}")
    error.add_note(FORGED)
    record = logging.makeLogRecord({"levelname": "ERROR", "exc_info": (type(error), error, None)})
    text = logs._Text().format(record)
    assert text.count(FORGED) == 4
    assert all(line.startswith("    | ") and line.isprintable() for line in text.splitlines()[1:])


def test_an_exception_that_nothing_catches_goes_through_the_log_too():
    script = """if True:
        import threading
        from pencilpit.runtime.logs import Logging
        Logging("json", "info", False).configure()
        class Brittle:
            def __del__(self): int("dropped")
        Brittle()
        thread = threading.Thread(target=int, args=["threaded"])
        thread.start(), thread.join()
        int("fatal")
    """
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    last_words = [json.loads(line)["exception"].split()[-1] for line in said.splitlines()]
    assert last_words == ["'dropped'", "'threaded'", "'fatal'"]
