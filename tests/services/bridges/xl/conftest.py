import pytest

from tests.services.bridges.xl.peers import Instance
from tests.services.bridges.xl.user import ALICE, Bridge

# Tests leave games unfinished.
ROOMY = {"XL_MAX_GAMES": 200}


@pytest.fixture(scope="module")
def alice(cluster):
    with Bridge(cluster, "xl-alice", *ALICE, **ROOMY) as bridge:
        yield bridge


@pytest.fixture(scope="module")
def robot(cluster):
    with Bridge(cluster, "xl-robot", **ROOMY) as bridge:
        yield bridge


@pytest.fixture
def new_peer():
    peers = []

    def new_peer(kind=Instance, **habits):
        peers.append(kind(**habits))
        return peers[-1]

    yield new_peer
    for peer in peers:
        peer.close()
