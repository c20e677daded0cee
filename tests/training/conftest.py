import pytest

from tests.cli.author import Author


@pytest.fixture
def author(tmp_path, outside_plugins):
    author = Author(tmp_path, outside_plugins)
    yield author
    for job in author.started:
        job.process.kill()
        job.process.wait()
