import pytest

from tests.releases.installing import RELEASES, install


@pytest.fixture(scope="session", params=RELEASES)
def release(request):
    return install(RELEASES[request.param])


@pytest.fixture(scope="session")
def games(release):
    """The names of the games that the release offers."""
    return release.run("list_games.py")
