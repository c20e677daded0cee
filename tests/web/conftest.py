import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.game import games
from tests.servers import PATIENCE, Server, install_plugins
from tests.web.visitors import KEY, Visitor, close_tabs

expect.set_options(timeout=PATIENCE * 1000)


# Not for the session: while Playwright runs, no other test could start an event loop.
@pytest.fixture(scope="package")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    chromium = next(filter(None, map(shutil.which, names)), None)
    if chromium is None:
        reason = "the site's tests need Chromium, and there is none on PATH"
        (pytest.fail if os.environ.get("CI", "").lower() in ("true", "1") else pytest.skip)(reason)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium) as it,
    ):
        yield it


@pytest.fixture(scope="package")
def closed_server(tmp_path_factory):
    """It has a registration key, no house bots, and some games that are not built in."""
    folder = tmp_path_factory.mktemp("closed")
    odd_games, small_games = Path(__file__).with_name("odd_games.py"), Path(games.__file__)
    env = install_plugins(folder / "plugins", odd_games=odd_games, small_games=small_games)
    with Server(folder, "--registration-key", KEY, env=env) as running:
        yield running


@pytest.fixture
def visit(browser):
    """Opens a page in a browser of its own. The test fails on any error or outside request."""
    visitors = []

    def open_page(server, path, player=None, **keywords):
        visitors.append(Visitor(browser, server.url, player, **keywords))
        visitors[-1].page.goto(path)
        return visitors[-1].page

    yield open_page
    close_tabs(browser)
    faults = [fault for visitor in visitors for fault in visitor.leave()]
    assert not faults
