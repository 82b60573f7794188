"""How many sockets a gateway should send away, so that a new gateway does not stay empty.

A gateway cannot choose where they go. It closes a few, and the load balancer deals them out again.
"""

from collections.abc import Mapping
from statistics import fmean

import structlog

from fleetfire.server.rpc.messages import Beat
from fleetfire.server.rpc.replicas import SILENT_SECONDS

log = structlog.get_logger(__name__)

# Time for those that were sent to connect again, and for the others' beats to count them.
ROUND_SECONDS = 2.0
# Above the mean by less than this share, or by fewer sockets, is even enough.
TOLERATED = 0.2
LEAST_EXCESS = 2
# A tenth of the excess in each round, and well under what a gateway can take in.
SHARE_IN_A_ROUND = 0.1
MOST_IN_A_ROUND = 200
# Between two gateways, half of those that are sent come back by chance. If under an eighth of this many have
# helped, the balancer is sticky, or does not know the empty gateway.
TRIAL_SOCKETS = 32
LEAST_HELPING = 1 / 8
REST_SECONDS = 3600


class Balance:
    def __init__(self, own_id: str) -> None:
        self._id = own_id
        self._peers: dict[str, tuple[float, int]] = {}
        self._rests_until = 0.0
        # Of the present trial: the excess when it began, and how many have been sent since.
        self._excess_before = 0.0
        self._sent = 0

    def hear(self, beat: Beat, now: float) -> None:
        if beat.sender == self._id or beat.sockets is None:
            self._peers.pop(beat.sender, None)
            return
        if beat.sender not in self._peers:
            self._rests_until, self._sent = 0, 0
        self._peers[beat.sender] = (now, beat.sockets)

    def too_many(self, own: int, now: float) -> int:
        """How many to send away in this round."""
        mean = fmean([own, *self._counts(now).values()])
        excess = own - mean
        if now < self._rests_until or excess < max(LEAST_EXCESS, TOLERATED * mean):
            self._sent = 0
            return 0
        count = min(max(round(excess * SHARE_IN_A_ROUND), 1), MOST_IN_A_ROUND)
        if self._sent >= max(TRIAL_SOCKETS, 3 * count):
            if self._excess_before - excess < self._sent * LEAST_HELPING:
                log.warning("sockets that are sent away come back, so none will be for an hour", sockets=own)
                self._rests_until = now + REST_SECONDS
                return 0
            self._sent = 0
        if self._sent == 0:
            self._excess_before = excess
        return count

    def note_sent(self, count: int) -> None:
        self._sent += count

    def _counts(self, now: float) -> Mapping[str, int]:
        self._peers = {name: peer for name, peer in self._peers.items() if now - peer[0] < SILENT_SECONDS}
        return {name: sockets for name, (_, sockets) in self._peers.items()}
