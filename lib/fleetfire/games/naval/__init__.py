"""One engine for Battleship and its variants, which differ only in their `NavalRules`."""
