"""What load to make."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Plan:
    # Seats are dealt to these in turn, and move on to the next when they lose their socket.
    servers: tuple[str, ...]
    rooms: int = 20
    # From one shot in a room to the next, whoever fires it. 0 is flat out.
    interval: float = 1
    ai_share: float = 0
    ai_level: str = "medium"
    # Rooms open evenly over `ramp`, and play for `warm_up` more. Then `duration` is measured.
    ramp: float = 0
    warm_up: float = 2
    duration: float = 30
    # For comparing a game's moves: no shot before the measured window, and every game takes 199.
    lockstep: bool = False

    @property
    def ai_rooms(self) -> int:
        return round(self.rooms * self.ai_share)

    @property
    def sockets(self) -> int:
        return 2 * self.rooms - self.ai_rooms

    def has_ai(self, room: int) -> bool:
        """The AI's rooms are spread over the ramp, so a run that meets a limit keeps their share."""
        return (room + 1) * self.ai_rooms // self.rooms > room * self.ai_rooms // self.rooms
