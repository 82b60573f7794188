"""A seat's command, on its way to the room. The push of its events is also its answer."""

import asyncio

from fleetfire.protocol import frames
from fleetfire.server.refusal import Refusal
from fleetfire.server.rpc.messages import Act, Done
from fleetfire_rooms.publishing import Asker
from fleetfire_rooms.room import commands
from fleetfire_rooms.room.change import Outcome
from fleetfire_rooms.room.context import Context
from fleetfire_rooms.room.state import Room
from fleetfire_rooms.storage.cache import Stored
from fleetfire_rooms.storage.commit import Committer


def submit(committer: Committer, asker: Asker, request: Act) -> asyncio.Future[Stored]:
    def decide(room: Room, context: Context) -> Outcome:
        command = frames.parse_command(request.command) if request.command else None
        return commands.act(room, asker.gateway, request, command, context)

    return committer.change(request.code, decide, asker)


async def submit_retry(committer: Committer, asker: Asker, request: Act) -> Done | None:
    """An earlier copy may still be on its way, so a refusal is stored before it is given."""
    try:
        await submit(committer, asker, request)
    except Refusal:
        stored = await committer.change(
            request.code, lambda room, _: commands.rule_out(room, asker.gateway, request)
        )
        if not commands.was_applied(stored.room, asker.gateway, request):
            raise
        return Done(stored.room.head)
    return None
