import subprocess
import sys


def test_making_a_client_loads_no_http_library():
    script = (
        "import sys, pencilpit_client; pencilpit_client.AsyncClient();"
        "print(*{'aiohttp', 'http.client', 'urllib.request'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []


def test_a_move_may_carry_a_note_and_a_resignation_may_own_to_a_fault(sdk):
    for fault in (False, True):
        match = sdk.create_match("nim", [sdk.name, "house-random"], wait=60)
        sdk.move(match, {"type": "take", "count": 1}, note="depth 7")
        (forfeit,) = sdk.resign("nim", match.id, fault=fault).result.forfeits
        assert forfeit.fault is fault
        assert sdk.record("nim", match.id).moves[0].note == "depth 7"
