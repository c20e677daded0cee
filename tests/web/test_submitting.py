"""The form that hands in a bot."""

import zipfile

from playwright.sync_api import expect

from pencilpit_client.compiling import write_files
from tests.cli.author import DICE
from tests.web.visitors import PHONE, button, expect_to_fit

PAGE = "/games/tic-tac-toe/submit"


def test_a_visitor_hands_in_a_broken_bot_and_then_a_folder_that_is_entered(
    visit, start_server, tmp_path
):
    server = start_server("--runners=1")
    (folder := tmp_path / "mine").mkdir()
    (folder / "bot.py").write_text("from moves import play\n")
    (folder / "moves.py").write_text(DICE + "print('<i>loaded</i>')\n")
    for marker, heavy in (("venv/pyvenv.cfg", "venv/big"), ("x/Cargo.toml", "x/target/big")):
        write_files(folder, {marker: b"", heavy: bytes(6 << 20)})
    (broken := tmp_path / "broken.py").write_text("def play(match):\n    raise OSError('<b>no')\n")
    with zipfile.ZipFile(escaping := tmp_path / "escaping.zip", "w") as archive:
        archive.writestr("../bot.py", DICE)

    page = visit(server, "/games/tic-tac-toe", excused="422", **PHONE)
    page.get_by_role("link", name="Submit").click()
    page.get_by_label("Its file").set_input_files(broken)
    button(page, "Submit").click()
    button(page, "Continue").click()
    expect(page.locator(".submission.failed > pre")).to_contain_text("OSError: <b>no")

    page.get_by_label("Its file").set_input_files(escaping)
    button(page, "Submit").click()
    expect(page.locator("#upload .problem")).to_contain_text("../bot.py lies outside")

    page.get_by_label("Or its folder").set_input_files(folder)
    button(page, "Submit").click()
    entered = page.locator(".submission.entered")
    expect(entered).to_contain_text("Entered on main")
    with page.expect_download() as download:
        entered.get_by_role("button", name="Source").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert archive.namelist() == ["bot.py", "moves.py", "x/Cargo.toml"]
    entered.get_by_text("Logs").click()
    expect(entered.locator("details pre")).to_have_text("<i>loaded</i>")
    expect_to_fit(page)


def test_a_server_that_hosts_no_bots_offers_no_form(server):
    assert PAGE not in server.public.get("/games/tic-tac-toe").text
    reply = server.public.get(PAGE, headers={"Accept": "text/html"})
    assert (reply.status_code, "hosts no bots" in reply.text) == (404, True)
