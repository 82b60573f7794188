"""The time that gateways and rooms replicas agree on, whatever their hosts' clocks say.

Each process asks all of them for the time, once a second, and goes by the median of their clocks. A question
and its answer bound the other's clock from both sides, so a slow link or a frozen process is never taken for
skew. An even number of clocks has a range of medians, and within it the time stays where it was: a process
that comes or goes moves it only by changing the majority. When a host's clock is set, that changes its
vote, and not the time that its process goes by.
"""

import asyncio
from statistics import median_high, median_low

import structlog
from msgspec import Struct, msgpack
from prometheus_client import Gauge

from fleetfire.clock import Clock, Millis
from fleetfire.server.broker import Broker, Subscription
from fleetfire.server.rpc.messages import CLOCKS, TimeAnswer, TimeQuestion, clock_inbox_of
from fleetfire.server.tasks import Tasks

log = structlog.get_logger(__name__)

SKEW = Gauge(
    "fleetfire_clock_skew_seconds", "How far this host's clock is from the time that the processes agree on."
)

ROUND_SECONDS = 1
# Until another process answers, it asks more often. After so many rounds it takes itself to be the first.
FIRST_ROUND_SECONDS = 0.1
ROUNDS_ALONE = 3
# Longer than the others take to find a broker that has come back.
ROUNDS_REMEMBERED = 5
# Hosts that keep time by NTP are far closer than this.
WARN_MS = 1000
# A clock that gains or loses more than this between two readings has been set.
STEP_MS = 250
# Processes that start together may go by the wrong clock for a round, and that one's host is not at fault.
ROUNDS_BEFORE_WARNING = 3


class _Peer(Struct):
    # How far its host's clock is ahead of our steady one, and how far the time that it goes by is.
    skew: Millis
    offset: Millis
    is_new: bool
    heard_in_round: int


class SharedClock:
    """`now` is the host's clock until it has started and heard of others."""

    def __init__(self, broker: Broker, own_id: str, wall: Clock) -> None:
        self._broker = broker
        self._id = own_id
        self._wall = wall
        self._loop = asyncio.get_running_loop()
        # How far the host's clock is ahead of the loop's, and how far it has been set forward in all.
        self._lead = wall() - self._loop.time() * 1000
        self._steps: Millis = 0
        self._peers: dict[str, _Peer] = {}
        # Counted as our own questions come back, so that nobody is forgotten while it is we who are cut off.
        self._round = 0
        self._rounds_off = 0
        self._is_new = True
        self._has_warned = False
        self._subscriptions: list[Subscription] = []
        self._tasks = Tasks()
        # How far the shared time is ahead of the steady clock. It changes only when the shared time jumps.
        self.offset: Millis = 0
        self.is_set = asyncio.Event()

    def now(self) -> Millis:
        return self._steady() + self.offset

    def _steady(self) -> Millis:
        """The host's clock, as if nobody had ever set it."""
        wall = self._wall()
        lead = wall - self._loop.time() * 1000
        if abs(lead - self._lead) > STEP_MS:
            self._steps += round(lead - self._lead)
        self._lead = lead
        return wall - self._steps

    async def start(self) -> None:
        self._subscriptions = [
            await self._broker.subscribe(clock_inbox_of(self._id), self._hear_answer),
            await self._broker.subscribe(CLOCKS, self._hear_question),
        ]
        self._tasks.spawn(self._keep_asking())

    async def stop(self) -> None:
        for subscription in self._subscriptions:
            await subscription.cancel()
        await self._tasks.cancel()

    async def _keep_asking(self) -> None:
        while not self.is_set.is_set():
            await self._ask(is_first=True)
            await asyncio.sleep(FIRST_ROUND_SECONDS)
        while True:
            await asyncio.sleep(ROUND_SECONDS)
            self._is_new = False
            await self._ask()

    async def _ask(self, *, is_first: bool = False, is_round: bool = True) -> None:
        question = TimeQuestion(self._id, self._steady(), is_first, is_round)
        await self._broker.publish(CLOCKS, msgpack.encode(question))

    def _hear_question(self, data: bytes) -> None:
        question = msgpack.decode(data, type=TimeQuestion)
        if question.sender == self._id:
            if question.is_round:
                self._end_round()
            return
        wall = self._steady() + self._steps
        answer = TimeAnswer(self._id, question.asked_at, wall, self.offset - self._steps, self._is_new)
        self._tasks.spawn(self._broker.publish(clock_inbox_of(question.sender), msgpack.encode(answer)))
        if question.is_first and question.sender not in self._peers:
            # So that all count a newcomer from the same moment.
            self._tasks.spawn(self._ask(is_round=False))

    def _hear_answer(self, data: bytes) -> None:
        answer = msgpack.decode(data, type=TimeAnswer)
        known = self._peers.get(answer.sender)
        # It read its clock at some moment between our question and now. What we believed stands if it fits.
        least, most = answer.wall - self._steady(), answer.wall - answer.asked_at
        skew = _clamp(known.skew if known else self._steps, least, most)
        self._peers[answer.sender] = _Peer(skew, skew + answer.offset, answer.is_new, self._round)
        self._agree()
        self.is_set.set()

    def _end_round(self) -> None:
        self._round += 1
        oldest = self._round - ROUNDS_REMEMBERED
        self._peers = {name: peer for name, peer in self._peers.items() if peer.heard_in_round >= oldest}
        if self._round >= ROUNDS_ALONE:
            self.is_set.set()
        self._report()

    def _agree(self) -> None:
        """All follow one process, the first by name of those that have run a while, as far as medians go."""
        everyone = {**self._peers, self._id: _Peer(self._steps, self.offset, self._is_new, self._round)}
        leader = everyone[min(everyone, key=lambda name: (everyone[name].is_new, name))]
        if self._is_new and not leader.is_new:
            # It may not have heard a fair sample of the clocks yet.
            self.offset = leader.offset
        else:
            skews = [peer.skew for peer in everyone.values()]
            self.offset = _clamp(leader.offset, median_low(skews), median_high(skews))

    def _report(self) -> None:
        off_by = abs(self._steps - self.offset)
        SKEW.set(off_by / 1000)
        self._rounds_off = self._rounds_off + 1 if off_by > WARN_MS else 0
        if self._rounds_off >= ROUNDS_BEFORE_WARNING and not self._has_warned:
            self._has_warned = True
            log.warning(
                "this host's clock differs from the others', so games go by theirs; check NTP",
                seconds_ahead=round((self._steps - self.offset) / 1000, 1),
            )
        elif self._has_warned and off_by < WARN_MS / 2:
            self._has_warned = False
            log.info("this host's clock agrees with the others' again")


def _clamp(value: Millis, lowest: Millis, highest: Millis) -> Millis:
    return min(max(value, lowest), highest)
