"""The SDK against the OpenAPI document, so that the API cannot grow without it."""

import inspect
import json
import re
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path

import msgspec
import pytest

import pencilpit_client
from pencilpit_client import ApiError, AsyncClient, Client, Match, shapes
from tests.client.proxy import proxy
from tests.servers import unique

API = json.loads((Path(__file__).parents[2] / "openapi" / "v1.json").read_text())
SCHEMAS = API["components"]["schemas"]
GAME = "ghost"
"""It has every route, `files` too."""
OPERATIONS = {
    operation["operationId"].removeprefix("Ghost_"): (method.upper(), path, operation)
    for path, methods in API["paths"].items()
    if not path.startswith("/v1/games/") or path.startswith(f"/v1/games/{GAME}")
    for method, operation in methods.items()
}
RENAMED = {
    "exchange_turns": "turns",
    "export_records": "records",
    "list_legal_moves": "sample_moves",
    "withdraw": "leave",
}
SEEN_TO = {"cursor", "limit", "offset", "sample", "legal", "turn", "Idempotency-Key"}
"""What the SDK fills in by itself."""
NOT_REPLIES = {shapes.Page, shapes.RefusedAnswer}


def methods_of(cls):
    return {name for name in vars(cls) if not name.startswith("_")}


def test_the_public_names_are_these():
    errors = {"ApiError", "BotError", "ParseError", "PencilpitError", "Unreachable"}
    assert set(pencilpit_client.__all__) == errors | {
        "AsyncClient",
        "Client",
        "Match",
        "Tally",
        "shapes",
    }


def test_the_two_clients_take_the_same_calls():
    assert methods_of(Client) == methods_of(AsyncClient)
    for name in methods_of(Client) - {"url", "token"}:
        one, other = (inspect.signature(getattr(cls, name)) for cls in (Client, AsyncClient))
        assert one.parameters == other.parameters


def test_every_parameter_of_every_operation_can_be_given():
    for name, (_, _, operation) in OPERATIONS.items():
        wanted = {each["name"] for each in operation.get("parameters", ()) if each["in"] != "path"}
        if body := operation.get("requestBody"):
            reference = body["content"]["application/json"]["schema"]["$ref"]
            wanted |= SCHEMAS[reference.rpartition("/")[2]]["properties"].keys()
        if name == "create_duel":
            wanted = wanted - {"players"} | {"new", "old"}
        method = getattr(AsyncClient, RENAMED.get(name, re.sub("^(get|list)_", "", name)))
        assert wanted - SEEN_TO <= inspect.signature(method).parameters.keys(), name


def test_every_reply_has_all_the_fields_of_its_schema():
    structs = [
        each for each in vars(shapes).values() if getattr(each, "__module__", "") == shapes.__name__
    ]
    for shape in {Match, *filter(inspect.isclass, structs)} - NOT_REPLIES:
        # One shape serves a record's moves and a list's, which have more fields.
        name = "ListedMove" if shape is shapes.PlayedMove else shape.__name__
        schema = SCHEMAS.get(name) or SCHEMAS[f"Ghost{name}"]
        from_the_runner = {"refusals"} if shape is Match else set()
        assert set(shape.__struct_encode_fields__) == schema["properties"].keys() | from_the_runner


def test_a_tour_of_the_sdk_makes_every_request(server):
    with proxy(server) as watched, Client(watched.url) as ada, Client(watched.url) as bob:
        names = [client.register(unique("tour")).name for client in (ada, bob)]
        meet_the_server(ada, names[0])
        play_a_match(ada, bob, names)
        hold_a_ladder(ada, bob, names)
        organise(ada, bob, names)
        call_off_a_duel(ada, bob, names)
        open_a_tournament(ada, names)
        find_that_no_bots_are_hosted(ada)
    made = {f"{each.method} {each.path.partition('?')[0]}" for each in watched.requests}
    unused = {
        name
        for name, (method, path, _) in OPERATIONS.items()
        if not any(
            re.fullmatch(f"{method} {re.sub('{.*?}', '[^/]+', path)}", each) for each in made
        )
    }
    assert unused == {"get_turns"}  # The same as `exchange_turns` with no moves.


def meet_the_server(ada, name):
    ada.health()
    old = ada.token
    assert ada.new_token().token == ada.token != old
    assert ada.me() == ada.player(name.upper())
    assert GAME in [game.name for game in ada.games()]
    assert ada.file(GAME, ada.game(GAME).files[0])


def play_a_match(ada, bob, names):
    match = ada.create_match(GAME, [names[0], None], options={"lives": 1})
    assert bob.join(GAME, match.id).players == names
    (turn,) = ada.turns(GAME).turns
    (move,) = ada.sample_moves(GAME, match.id)
    with pytest.raises(ApiError) as refusal:
        ada.move(turn, move, step=5)
    assert (refusal.value.status, refusal.value.code) == (409, "stale_step")
    assert ada.move(turn, move, step=0).step == 1
    assert bob.resign(GAME, match.id).outcome == "loss"
    assert ada.match(GAME, match.id).outcome == "win"
    assert ada.moves(GAME, match.id) == ada.record(GAME, match.id).moves
    assert [each.id for each in ada.matches(GAME, player=names[0])] == [match.id]


def hold_a_ladder(ada, bob, names):
    players = [names[0], "house-random"]
    ladder = ada.create_ladder(GAME, unique("tour"), options={"lives": 1}, players=players).name
    assert ladder in [each.name for each in bob.ladders(GAME)]
    ada.enter(GAME, ladder, version="v1", max_matches=2)
    tally = ada.run(GAME, lambda match: match.legal_moves[0], ladder=ladder, matches=2)
    assert ada.leave(GAME, ladder) == ada.entries(GAME, ladder)
    (standing,) = bob.versions(GAME, ladder, player=names[0])
    assert standing in bob.standings(GAME, ladder)
    (meeting,) = bob.head_to_head(GAME, ladder, player=names[0])
    assert standing.wins == meeting.wins == tally.wins
    assert len(list(bob.records(GAME, ladder, player=names[0]))) == 2
    ada.close_ladder(GAME, ladder)
    assert bob.ladder(GAME, ladder).status == "finished"
    assert not ada.abort_ladder(GAME, ladder).aborted_by_owner


def organise(ada, bob, names):
    tomorrow = datetime.now() + timedelta(days=1)
    ladder = ada.create_ladder(GAME, unique("tour"), roster=["first"], starts_at=tomorrow)
    assert (ladder.starts_at, ladder.begun) == (tomorrow.astimezone(), False)
    where = GAME, ladder.name
    assert ada.extend_roster(*where, ["second"]) == (roster := ada.roster(*where))
    assert bob.join_ladder(*where, roster.places[1].code).roster_size == 2
    bob.enter(*where)
    assert ada.start_ladder(*where).begun
    assert ada.disqualify(*where, names[1])[0].disqualified
    assert not ada.reinstate(*where, names[1], version="1")[0].disqualified
    assert f"1,{names[1]},second,".encode() in ada.export_standings(*where)
    assert len(ada.export_results(*where).splitlines()) == 1


def find_that_no_bots_are_hosted(ada):
    with pytest.raises(ApiError, match="hosts no bots"):
        ada.submit(GAME, files={"bot.py": ""})
    assert ada.submissions(GAME) == []
    for read in (ada.submission, ada.submission_source, ada.submission_logs):
        with pytest.raises(ApiError, match="has no submission"):
            read(GAME, "main", "0")


def open_a_tournament(ada, names):
    ladder = ada.create_ladder(GAME, unique("tour"), players=names, format="swiss").name
    ada.enter(GAME, ladder)
    assert [row.player for row in ada.table(GAME, ladder).rows] == names[:1]
    assert ada.rounds(GAME, ladder) == []
    ada.close_ladder(GAME, ladder)


def call_off_a_duel(ada, bob, names):
    duel = ada.create_duel(GAME, *names, version="new")
    assert bob.accept_duel(GAME, duel.id, version="old").versions == ["new", "old"]
    ada.call_off_duel(GAME, duel.id)
    assert bob.duels(GAME, player=names[1]) == [bob.duel(GAME, duel.id)]
    assert bob.duel(GAME, duel.id).status == "called_off"
    assert ada.abort_duel(GAME, ada.create_duel(GAME, *names).id).aborted_by_owner


def test_a_match_encodes_as_the_server_wrote_it(server, sdk):
    match = sdk.create_match("tic-tac-toe", [sdk.name, "house-random"])
    written = server.client(token=sdk.token).get(f"/v1/games/tic-tac-toe/matches/{match.id}").json()
    encoded = json.loads(msgspec.json.encode(match))
    assert encoded["clock"].keys() == written.pop("clock").keys()
    assert written.items() <= encoded.items()


def test_the_clients_load_only_when_they_are_named():
    script = (
        "import sys, pencilpit_client.local_worker, pencilpit_client as sdk\n"
        "assert 'asyncio' not in sys.modules\n"
        "assert set(sdk.__all__) <= set(dir(sdk)) and not hasattr(sdk, 'Nothing')\n"
        "from pencilpit_client import *\n"
        "assert (Client.__name__, AsyncClient.__name__) == ('Client', 'AsyncClient')\n"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
