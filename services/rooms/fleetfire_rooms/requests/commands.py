"""The quick way for nearly every command: its room is cached, and it is accepted.

All such commands of one batch are decided together and stored together, with one task for the lot. This
way never refuses and never reloads. It hands whatever it cannot finish to the desk, which starts afresh.
"""

from collections.abc import Callable, Sequence

from fleetfire.protocol import frames
from fleetfire.server.rpc.messages import Act
from fleetfire_rooms.cluster.outages import OutageTracker
from fleetfire_rooms.room import commands
from fleetfire_rooms.room.context import Context
from fleetfire_rooms.storage.commit import Committer
from fleetfire_rooms.storage.room_log import Proposal, Store

# A request, with the number that its reply must carry.
Numbered = tuple[int, Act]


class Express:
    def __init__(self, store: Store, committer: Committer, outages: OutageTracker) -> None:
        self._store = store
        self._committer = committer
        self._outages = outages

    async def serve(
        self, gateway: str, batch: Sequence[Numbered], hand_over: Callable[[str, int, Act], None]
    ) -> None:
        context = self._outages.context()
        taken, proposals = [], []
        for number, request in batch:
            if proposal := self._propose(gateway, request, context):
                taken.append((number, request))
                proposals.append(proposal)
            else:
                hand_over(gateway, number, request)
        if not proposals:
            return
        for (number, request), commit in zip(taken, await self._store.try_changes(proposals), strict=True):
            if commit:
                # An accepted command leaves its seat present, so its gateway is among those told.
                self._committer.tell(commit, gateway, number)
            else:
                hand_over(gateway, number, request)

    def _propose(self, gateway: str, request: Act, context: Context) -> Proposal | None:
        cached = self._store.cache.get(request.code)
        if cached is None or request.command is None:
            return None
        try:
            outcome = commands.act(
                cached.room, gateway, request, frames.parse_command(request.command), context
            )
        except Exception:
            # The desk will meet it again, and answer for it without holding up the others.
            return None
        # A room that closes must be filed before anyone is told.
        return None if outcome.room is cached.room or outcome.room.closed else (cached, outcome)
