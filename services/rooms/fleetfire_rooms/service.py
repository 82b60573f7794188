"""One rooms replica: its parts, and their start and stop."""

import asyncio
import secrets
from random import Random, SystemRandom

from msgspec import msgpack
from prometheus_client import REGISTRY

from fleetfire.clock import Clock, millis, now
from fleetfire.server.admin.survey import Respondent
from fleetfire.server.broker import Broker, Subscription, Unavailable
from fleetfire.server.rpc.batcher import Batcher
from fleetfire.server.rpc.messages import (
    ANY_REPLICA,
    BEAT_SECONDS,
    GATEWAY_BEATS,
    REPLICA_BEATS,
    Beat,
    decode_envelope,
    inbox_of,
)
from fleetfire.server.rpc.shared_clock import SharedClock
from fleetfire.server.tasks import Tasks
from fleetfire.settings import Settings
from fleetfire_rooms import metrics
from fleetfire_rooms.cluster import alarm_clock, sleep
from fleetfire_rooms.cluster.deadlines import TICK_SECONDS, DeadlineWatcher
from fleetfire_rooms.cluster.outages import OutageTracker
from fleetfire_rooms.cluster.peers import Peers
from fleetfire_rooms.cluster.reaper import Reaper
from fleetfire_rooms.cluster.store_check import StoreCheck
from fleetfire_rooms.limits.shared import SharedLimits
from fleetfire_rooms.matchmaking.matchmaker import Matchmaker
from fleetfire_rooms.matchmaking.searches import RENEW_SECONDS, Searches
from fleetfire_rooms.opening import Opener
from fleetfire_rooms.organising import upkeep
from fleetfire_rooms.organising.games import Games
from fleetfire_rooms.organising.requests import TournamentRequests
from fleetfire_rooms.organising.tournament_log import TournamentLog
from fleetfire_rooms.publishing import Publisher
from fleetfire_rooms.reporting import report
from fleetfire_rooms.requests.dispatch import Dispatcher
from fleetfire_rooms.requests.handlers import Handlers
from fleetfire_rooms.room.context import Policy
from fleetfire_rooms.room.state import Room
from fleetfire_rooms.storage.alarms import Alarms
from fleetfire_rooms.storage.archive import Archive
from fleetfire_rooms.storage.budget import Budget
from fleetfire_rooms.storage.commit import Committer
from fleetfire_rooms.storage.room_log import RoomLog

PROBE_SECONDS = 0.5
REVIEW_SECONDS = 2
# Time for gateways to hear that this replica is leaving, and for what they had already sent to arrive.
GOODBYE_SECONDS = 0.05
FINISH_SECONDS = 5


class Rooms:
    def __init__(
        self, settings: Settings, broker: Broker, *, clock: Clock = now, rng: Random | None = None
    ) -> None:
        self.id = secrets.token_hex(6)
        self._broker = broker
        self._background = Tasks()
        self._periodic = Tasks()
        self._in_flight = Tasks()
        self._subscriptions: list[Subscription] = []
        self._generation = broker.generation
        self._declared = False
        self._stopping = False

        self._clock = SharedClock(broker, self.id, wall=clock)
        clock = self._clock.now
        self._batcher = Batcher(broker, self.id)
        self._outages = outages = OutageTracker(Policy.of(settings), clock, rng or SystemRandom())
        self._log = log = RoomLog(broker)
        self._limits = limits = SharedLimits(broker, settings, clock)
        self._peers = peers = Peers(broker, self.id, clock)
        retention = millis(settings.replay_retention_minutes * 60)
        # A tournament may be played for as long as it is then kept.
        longest_kept = 2 * millis(settings.tournament_retention_hours * 3600)
        archive = Archive(
            broker,
            log,
            limits.quota,
            retention,
            may_pack=lambda: not peers.has_older,
            longest_kept=longest_kept,
        )
        self._budget = budget = Budget(settings, log, archive, limits.quota, clock)
        self._store_check = StoreCheck(log)
        publisher = Publisher(self._batcher)
        committer = Committer(log, archive, budget, publisher, outages.context, self._in_flight)
        alarms = Alarms(broker)
        opener = Opener(settings, log, committer, limits, budget, alarms, outages.context)
        matchmaker = Matchmaker(broker, log, opener, committer, clock)
        self._searches = searches = Searches(broker, matchmaker, limits, self._own_rooms, clock)
        tournaments, followed = TournamentLog(broker), upkeep.Followed(outages.context)
        games = Games(broker, tournaments, log, opener, committer, archive, followed.moment)
        self._upkeep = upkeep.Upkeep(tournaments, games, followed, limits.tournaments, peers.owns)
        organising = TournamentRequests(settings, clock, tournaments, games, followed, self._upkeep, limits)
        handlers = Handlers(
            settings, clock, log, committer, opener, matchmaker, searches, limits, archive, organising
        )
        self._dispatcher = Dispatcher(handlers, committer, log, self._batcher, self._in_flight)
        self._deadlines = DeadlineWatcher(log, committer, publisher, outages, self._in_flight)
        self._reaper = Reaper(
            log,
            archive,
            limits.quota,
            peers,
            clock,
            millis(settings.reaper_interval_seconds),
            self._upkeep.sweep,
        )
        self._sleep = sleep.SleepWatcher(broker, log, limits.quota, clock)
        self._alarm_clock = alarm_clock.AlarmClock(
            alarms, committer, log.damage, limits.quota, outages, peers, clock
        )
        self._live_rooms = metrics.LiveRooms(self._own_rooms, clock)
        self._respondent = Respondent(
            broker, "rooms", self.id, self._own_rooms, lambda room: report(room, clock(), self.id)
        )
        metrics.ROOM_CAP.set(settings.max_rooms)

    @property
    def ready(self) -> bool:
        return not self._stopping and self._broker.connected and self._outages.has_broker

    async def start(self) -> None:
        REGISTRY.register(self._live_rooms)
        await self._clock.start()
        await self._respondent.start()
        self._periodic.spawn(self._begin())

    async def _begin(self) -> None:
        """Nothing is decided by a clock that may yet prove wrong."""
        await self._clock.is_set.wait()
        for subject, handler, group in (
            (REPLICA_BEATS, self._peers.hear, None),
            (GATEWAY_BEATS, self._hear_gateway, None),
            (inbox_of(self.id), self._receive, None),
            (ANY_REPLICA, self._receive, ANY_REPLICA),
        ):
            self._subscriptions.append(await self._broker.subscribe(subject, handler, group=group))
        self._background.spawn(self._batcher.run())
        self._periodic.repeat(self._probe, every=PROBE_SECONDS)
        self._periodic.repeat(self._beat, every=BEAT_SECONDS)
        self._periodic.repeat(self._deadlines.tick, every=TICK_SECONDS)
        self._periodic.repeat(self._sleep.tick, every=sleep.TICK_SECONDS)
        self._periodic.repeat(self._alarm_clock.tick, every=alarm_clock.TICK_SECONDS)
        self._periodic.repeat(self._reaper.sweep_if_due, every=TICK_SECONDS)
        self._periodic.repeat(self._reaper.tidy_if_due, every=TICK_SECONDS)
        self._periodic.repeat(self._upkeep.tick, every=upkeep.TICK_SECONDS)
        self._periodic.repeat(self._searches.renew, every=RENEW_SECONDS)
        self._periodic.repeat(self._budget.review, every=REVIEW_SECONDS)
        self._periodic.repeat(self._log.cache.trim, every=REVIEW_SECONDS)

    async def stop(self) -> None:
        self._stopping = True
        await self._periodic.cancel()
        await self._respondent.stop()
        REGISTRY.unregister(self._live_rooms)
        await self._peers.beat(leaving=True)
        await asyncio.sleep(GOODBYE_SECONDS)
        for subscription in self._subscriptions:
            await subscription.cancel()
        await self._in_flight.finish(within=FINISH_SECONDS)
        await self._clock.stop()
        await self._background.cancel()
        await self._batcher.flush()

    def _own_rooms(self) -> list[Room]:
        return [stored.room for code, stored in self._log.cache.items() if self._peers.owns(code)]

    def _receive(self, data: bytes) -> None:
        envelope = decode_envelope(data)
        self._outages.heard_gateway(envelope.sender)
        self._dispatcher.receive(envelope)

    def _hear_gateway(self, data: bytes) -> None:
        beat = msgpack.decode(data, type=Beat)
        has_heard = None if beat.heard is None else beat.heard.get(self.id, 0)
        self._outages.heard_beat(beat.sender, has_heard, is_slow=beat.is_slow_to_seat)

    async def _probe(self) -> None:
        if self._generation != self._broker.generation:
            self._generation = self._broker.generation
            self._outages.lost_broker()
        try:
            await self._store_check.run()
            if not self._declared:
                await self._limits.declare()
                self._declared = True
        except Unavailable:
            self._outages.lost_broker()
            return
        recovered = not self._outages.has_broker
        self._outages.heard_broker()
        if recovered:
            await self._beat()

    async def _beat(self) -> None:
        self._peers.forget_silent()
        if self.ready:
            await self._peers.beat(self._outages.epoch)
