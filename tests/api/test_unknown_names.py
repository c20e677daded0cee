"""A filter on a name that does not exist is an empty 200 that says so."""

import pytest

from tests.api.play import NIM, ok
from tests.servers import unique


@pytest.fixture(scope="module")
def scene(server):
    """Ada has entered one version on a ladder, Bob none, and no match has been played."""
    ada, bob, ladder = server.player("ada"), server.player("bob"), unique("quiet")
    ok(ada.post(f"{NIM}/ladders", json={"name": ladder}), 201)
    ok(ada.put(f"{NIM}/ladders/{ladder}/entry", json={"version": "known"}))
    ok(ada.delete(f"{NIM}/ladders/{ladder}/entry"))
    return ada, bob, ladder


def cases(ada, bob):
    never = "{} has never entered a version named {} in nim".format
    return [
        ({"player": bob.name.upper()}, []),
        ({"player": "nobody"}, ["No player is named nobody"]),
        ({"player": ada.name.upper(), "version": "known"}, []),
        ({"player": ada.name, "version": "know"}, [never(ada.name, "know")]),
        ({"player": bob.name, "version": "known"}, [never(bob.name, "known")]),
    ]


def test_a_list_of_matches_names_what_is_unknown(scene):
    ada, bob, ladder = scene
    others = [
        (
            {"opponent": "nobody", "player": "none"},
            [f"No player is named {n}" for n in ("none", "nobody")],
        ),
        ({"opponent_version": "known"}, []),
        ({"opponent_version": "know"}, ["Nobody has entered a version named know in nim"]),
        ({"ladder": "nowhere"}, ["nim has no ladder named nowhere"]),
        ({"ladder": ladder.upper()}, []),
    ]
    for query, warnings in cases(ada, bob) + others:
        said = {"warnings": warnings} if warnings else {}
        assert ok(ada.get(f"{NIM}/matches", params=query)) == {"items": [], "next": None} | said


def test_an_export_names_what_is_unknown_in_a_header(scene):
    ada, bob, ladder = scene
    others = [
        ({"version": "known"}, []),
        ({"version": "unheard-of"}, ["Nobody has entered a version named unheard-of in nim"]),
    ]
    for query, warnings in cases(ada, bob) + others:
        reply = ada.get(f"{NIM}/ladders/{ladder}/records", params=query)
        assert (reply.status_code, reply.text) == (200, "")
        assert reply.headers.get_list("Pencilpit-Warning") == warnings


def test_standings_duels_and_entries_name_what_is_unknown(scene):
    ada, bob, ladder = scene
    url = f"{NIM}/ladders/{ladder}"

    def warnings(path, client=ada, **query):
        return ok(client.get(path, params=query)).get("warnings", [])

    for query, said in cases(ada, bob):
        player, version = query["player"], query.get("version")
        assert warnings(f"{url}/head-to-head", **query) == said
        if version is None:
            for path in (f"{url}/standings", f"{url}/versions", f"{NIM}/duels"):
                assert warnings(path, player=player) == said
        else:
            caller = bob if player == bob.name else ada
            assert warnings(f"{url}/entries", caller, version=version) == said
            assert warnings(f"{NIM}/turns", caller, version=version) == said
            assert (
                warnings(f"{url}/head-to-head", opponent=player, opponent_version=version) == said
            )
