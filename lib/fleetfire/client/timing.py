"""How long the client waits, and for what."""

import random
from dataclasses import dataclass

_FIRST_BACKOFF_SECONDS = 0.1


@dataclass(frozen=True, kw_only=True)
class Timing:
    # Longer than a gateway takes to answer 503 when its broker is away.
    request_seconds: float = 10
    # How long a request for a seat is repeated once it has failed. Enough for a gateway to restart.
    retry_seconds: float = 5
    # From dialling to WELCOME.
    handshake_seconds: float = 5
    # A healthy server answers a command in milliseconds, so after this the socket gets a PING.
    answer_seconds: float = 1.5
    # So does a socket on which nothing has come for this long. Each idle seat costs the server one PING.
    quiet_seconds: float = 8
    # A seat that waits for the other's move asks sooner, since its own clock may have begun unseen.
    waiting_seconds: float = 3
    # A socket that stays silent for this long after a PING is dead.
    pong_seconds: float = 2
    # A PING or a handshake that takes longer has other sockets tried beside it, each for as long again.
    brief_seconds: float = 0.4
    # Well inside the time that the server gives players to come back after its own outage.
    longest_backoff_seconds: float = 3
    # Someone is waiting to hear whether the address was right.
    connect_seconds: float = 10
    # Our seat is kept through any outage of the server's, so this is generous. It may be `math.inf`.
    reconnect_seconds: float = 600

    def backoff(self, failures: int) -> float:
        """The pause after some failures in a row. Jitter keeps a gateway's clients from returning as one."""
        longest = min(_FIRST_BACKOFF_SECONDS * 2.0 ** min(failures, 30), self.longest_backoff_seconds)
        return random.uniform(longest / 2, longest)


STANDARD_TIMING = Timing()
