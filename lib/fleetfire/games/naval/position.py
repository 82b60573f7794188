"""All that is public about a naval round. It is stored with every move, so it stays small."""

from msgspec import Struct

from fleetfire.games.board import Direction, Mask
from fleetfire.games.seats import Seat


class Sea(Struct, frozen=True, omit_defaults=True, gc=False):
    """One seat's own sea, as its answers have shown it."""

    ready: bool = False
    commitment: str | None = None
    # Since the last gust.
    misses: Mask = 0
    # In the order answered, which decides where each sinking had to be announced.
    hits: tuple[int, ...] = ()
    sinkings: tuple[tuple[int, str | None], ...] = ()
    # Hits from which fire has yet to spread.
    burning: Mask = 0
    # The ammunition that the opponent has fired into this sea.
    spent: int = 0
    # For the audit: each gust, with the misses that it swept away and the number of hits before it.
    gusts: tuple[tuple[Direction, Mask, int], ...] = ()
    # While a gust is to come: the opponent's turns since the last.
    turns: int = 0

    @property
    def struck(self) -> Mask:
        mask = self.misses
        for index in self.hits:
            mask |= 1 << index
        return mask

    @property
    def ships_lost(self) -> int:
        return len({name or index for index, name in self.sinkings})


class NavalPosition(Struct, frozen=True, omit_defaults=True, tag="naval", gc=False):
    shooter: Seat
    host: Sea = Sea()
    guest: Sea = Sea()
    # The cells that await the defender's answer, and those of them where a hit will burn.
    pending: tuple[int, ...] = ()
    aflame: Mask = 0
    forecast: Direction | None = None

    def sea(self, seat: Seat) -> Sea:
        return self.host if seat == "host" else self.guest
