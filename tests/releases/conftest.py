import pytest

from devtools.releases import RELEASES, install
from tests.releases.running import run


@pytest.fixture(scope="session", params=RELEASES)
def release(request):
    return install(RELEASES[request.param])


@pytest.fixture(scope="session")
def games(release):
    """The names of the games that the release offers."""
    return run(release, "list_games.py")
