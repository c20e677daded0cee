"""Loaded by Schemathesis, to lead it into live matches and to note what it reached.

Random data seldom names a player, a match or a legal move. So every other valid request that
needs one is given a real one, and the rest go as they were generated.
"""

import json
import os
import uuid
from collections import Counter
from functools import cache
from pathlib import Path

import schemathesis
from schemathesis.openapi.checks import EnsureResourceAvailability

from tests.api.play import WAIT, ok, url_of
from tests.servers import Client

ada = Client(os.environ["FUZZ_URL"], "ada", os.environ["FUZZ_TOKEN"])
PLAYERS = [ada.name, "house-random"]

_valid_requests = Counter()
_requests_by_key = {}
_live_matches = {}
_open_duels = []


@schemathesis.hook
def before_call(context, case, kwargs):
    if case.meta.generation.mode.is_positive:
        _lead(case)
        _sample_what_cannot_be_listed(case)
    _keep_keys_apart(case)


@schemathesis.hook
def after_call(context, case, response):
    if response.request.method != case.operation.method.upper():
        return
    name, step = _name(case), None
    if name.endswith("_move") and response.status_code == 200:
        match = response.json()
        step = match["step"] if match["status"] == "playing" else None
    if name.endswith("_create_duel") and response.status_code == 201:
        _call_off_all_but_the_newest(f"{case.path}/{response.json()['id']}")
    line = [name, case.meta.phase.name.value, response.status_code, step]
    with Path(os.environ["FUZZ_REPLIES"]).open("a") as replies:
        print(json.dumps(line), file=replies)


@schemathesis.hook
def filter_failure(context, failure, case, response):
    """A new ladder is there, though it has no table, or no entry by some player."""
    if not isinstance(failure, EnsureResourceAvailability):
        return True
    detail = response.json()["detail"]
    return not ("is not a tournament" in detail or "has not entered" in detail)


def _name(case):
    return case.operation.definition.raw["operationId"]


def _lead(case):
    _valid_requests[name := _name(case)] += 1
    if _valid_requests[name] % 2 == 0:
        return
    game = "/".join(case.path.split("/")[:4])
    match name.partition("_")[2]:
        case "create_match":
            case.body = case.body | {"players": _players(game)}
        case "create_duel":
            case.body = case.body | {"players": PLAYERS}
        case "move":
            match_id, move = _legal_move(game, case.path_parameters["id"])
            case.path_parameters, case.body = {"id": match_id}, move
        case "exchange_turns":
            match_id, move = _legal_move(game, None)
            case.body = {"moves": [move | {"match": match_id}]}
        case _ if "id" in case.path_parameters and case.meta.phase.name.value != "stateful":
            collection = case.path.partition("/{id}")[0].replace("{ladder}", "main")
            on_main = {"ladder": "main"} if "ladder" in case.path_parameters else {}
            case.path_parameters = on_main | {"id": _an_id(collection, name)}


@cache
def _players(game):
    seats = ok(ada.get(f"{game}/ladders/main"))["seats"]
    return [ada.name, *["house-random"] * (seats - 1)]


def _an_id(collection, name):
    ended = {"status": "finished"} if name.endswith("_get_record") else {}
    page = ok(ada.get(collection, params={"player": ada.name, "limit": 1, **ended}))
    return page["items"][0]["id"]


def _legal_move(game, linked):
    """In the match that a link led to, if it is ada's turn there. Otherwise in one kept going."""
    match = str(linked).isalnum() and ada.get(f"{game}/matches/{linked}").json()
    if not match or match.get("turn") is None or match["clock"]["move_ms"] < 60_000:
        match = _live_match(game)
    (move,) = ok(ada.get(f"{url_of(match)}/legal-moves", params={"sample": 1}))["items"]
    return match["id"], {"turn": match["turn"], "move": move}


def _live_match(game):
    while True:
        if game not in _live_matches:
            made = ada.post(f"{game}/matches", json={"players": _players(game)})
            _live_matches[game] = url_of(ok(made, 201))
        match = ok(ada.get(_live_matches[game], params=WAIT))
        if match["turn"] is not None:
            return match
        del _live_matches[game]


def _call_off_all_but_the_newest(duel):
    """Or they would all play on, and leave the server little time for anything else."""
    _open_duels.append(duel)
    if len(_open_duels) > 2:
        ok(ada.post(f"{_open_duels.pop(0)}/call-off"))


def _sample_what_cannot_be_listed(case):
    """Asking for all of such moves is rightly a 400, which no schema can say."""
    if case.path.endswith("/legal-moves") and str(case.path_parameters["id"]).isalnum():
        drawn = ada.get(case.path.format(**case.path_parameters), params={"sample": 1})
        if drawn.status_code == 200 and drawn.json()["count"] is None:
            case.query = {"sample": 1} | (case.query or {})


def _keep_keys_apart(case):
    """An Idempotency-Key sent with another request is rightly a 400, which no schema can say."""
    if isinstance(key := (case.headers or {}).get("Idempotency-Key"), str):
        request = _name(case), repr(case.body)
        is_taken = _requests_by_key.setdefault(key.strip(), request) != request
        if is_taken and case.meta.generation.mode.is_positive:
            case.headers["Idempotency-Key"] = uuid.uuid4().hex
