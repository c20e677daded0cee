import pytest

from tests.api.ladders.bots import Ladder
from tests.hosting.runner.runners import KEY, HandRunner
from tests.servers import Server


@pytest.fixture(scope="module")
def server(request, tmp_path_factory, outside_plugins):
    """It hosts bots, and has no runner of its own. A module's FLAGS are added."""
    flags = "--runner-key", KEY, *getattr(request.module, "FLAGS", ())
    folder = tmp_path_factory.mktemp("hosting")
    with Server(folder, *flags, env=outside_plugins, house=True) as running:
        yield running


@pytest.fixture
def owner(server):
    return server.player("owner")


@pytest.fixture
def open_ladder(owner):
    """Nim ladders that are aborted at the end, so that no test leaves work for the next."""
    opened = []

    def open_one(size=4, **terms):
        opened.append(Ladder.open(owner, size, **terms))
        return opened[-1]

    yield open_one
    for ladder in opened:
        owner.post(f"{ladder.path}/abort")


@pytest.fixture
def by_hand(server):
    return HandRunner(server)
