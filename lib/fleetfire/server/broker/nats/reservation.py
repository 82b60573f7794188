"""A stream's `max_bytes`, in an account with `max_bytes_required`."""

from dataclasses import dataclass

from fleetfire.server.broker.nats.account import Account

HOW_MUCH = (
    "This NATS account has max_bytes_required and no storage limit: "
    "set FLEETFIRE_STORE_MAX_MB to the space that Fleetfire may reserve."
)


@dataclass(frozen=True)
class Reservation:
    share: float
    # What the settings give to all the streams together.
    total: int | None

    def size_in(self, account: Account) -> int | None:
        """None if neither the settings nor the account say how much there is."""
        totals = [total for total in (self.total, account.limit) if total is not None]
        sizes = [max(int(min(totals) * self.share), 1)] if totals else []
        if account.limit_per_stream is not None:
            sizes.append(account.limit_per_stream)
        return min(sizes, default=None)
