import asyncio
from collections import Counter


async def tally(appends):
    """Run them all at once, and count `stored` and each kind of error."""
    outcomes = await asyncio.gather(*appends, return_exceptions=True)
    return Counter("stored" if isinstance(outcome, int) else type(outcome) for outcome in outcomes)
