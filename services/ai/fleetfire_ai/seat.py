"""One job: a seat that this replica holds until the room is gone or asleep, or another replica has it."""

import structlog

from fleetfire.client.errors import ClientError, FleetLost, Refused, Replaced
from fleetfire.client.route import Identity
from fleetfire.clock import now
from fleetfire.protocol.http import Ticket
from fleetfire.server.ai_jobs import SeatJob
from fleetfire.server.broker import Job
from fleetfire_ai import metrics
from fleetfire_ai.fleets import NewerFleet
from fleetfire_ai.player import AiPlayer, SeatResources, Unneeded

log = structlog.get_logger(__name__)

# Each delivery has a range of attempts above every earlier one's, and more than it can use up.
_ATTEMPTS_PER_DELIVERY = 2**24
_ASLEEP = "asleep"


class HeldSeat:
    def __init__(self, job: Job, details: SeatJob, resources: SeatResources) -> None:
        # The newest delivery to this replica.
        self.job = job
        self._details = details
        self._resources = resources
        # Codes come round again, and a new room must never meet a fleet that an old one has shown.
        self._fleet_key = f"{details.key}-{details.queued_at}"
        self._log = log.bind(room=details.room_code)

    async def hold(self) -> None:
        """Unless the room is gone or asleep, the job is delivered again when its lease runs out."""
        self._log.info("AI took its seat", ai=self._details.level, delivery=self.job.delivery)
        if self.job.delivery == 1:
            asked_at = self._details.summoned_at or self._details.queued_at
            metrics.QUEUE_WAIT_SECONDS.observe(max(now() - asked_at, 0) / 1000)
        else:
            metrics.TAKEOVERS.inc()
        try:
            reason = await self._play_to_the_end()
            if reason != _ASLEEP:
                await self._resources.fleets.discard(self._fleet_key)
        except Replaced:
            metrics.REPLACED.inc()
            self._log.info("AI seat has passed to another replica")
        except (ClientError, NewerFleet) as error:
            metrics.LET_GO.inc()
            self._log.warning("AI let its seat go", reason=str(error))
        except Exception as error:
            metrics.MISTAKES.inc()
            self._log.error("AI failed in its seat", exc_info=error)
        else:
            await self.job.finish()
            metrics.FINISHED.inc()
            self._log.info("AI finished", reason=reason)

    async def _play_to_the_end(self) -> str:
        while True:
            delivery = self.job.delivery
            try:
                return await self._play(delivery)
            except Replaced:
                # Unless the job has come back to us meanwhile.
                if self.job.delivery == delivery:
                    raise
            except Refused as refusal:
                if refusal.code not in ("no-such-room", "bad-token"):
                    raise
                return refusal.code

    async def _play(self, delivery: int) -> str:
        details = self._details
        ticket = Ticket(room_code=details.room_code, seat=details.seat, token=details.token)
        # Every replica is the same client, so one that wakes from a freeze is an old attempt, and is refused.
        # Deliveries are counted for each job, and a relaxed room has a new job each time that it wakes.
        name = f"ai-{details.room_code}" + (f"-{details.summoned_at}" if details.summoned_at else "")
        identity = Identity(name, delivery * _ATTEMPTS_PER_DELIVERY)
        async with self._resources.server.connect(ticket, identity=identity) as connection:
            player = AiPlayer(
                connection, self._resources, details.level, self._fleet_key, inherited=delivery > 1
            )
            while True:
                try:
                    async with player.until_unneeded():
                        closed = (await player.play()).closed
                except Unneeded:
                    return _ASLEEP
                except FleetLost:
                    self._log.error("resigning, because the stored fleet is gone")
                    await connection.resign()
                else:
                    return closed.reason if closed else "closed"
