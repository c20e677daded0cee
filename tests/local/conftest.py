from pathlib import Path

import pytest

from tests.cli.author import Author
from tests.servers import install_plugins


@pytest.fixture(scope="session")
def local_plugins(tmp_path_factory):
    here = Path(__file__).parent
    modules = {"nim": here.parent / "outside" / "nim.py", "dealt": here / "dealt.py"}
    return install_plugins(tmp_path_factory.mktemp("plugins"), **modules)


@pytest.fixture
def author(tmp_path, local_plugins):
    author = Author(tmp_path, local_plugins)
    yield author
    for job in author.started:
        job.process.kill()
        job.process.wait()
