"""A room as pure functions: `(room, command, context) -> Outcome`, or a `Refusal`.

Nothing in this package does I/O or reads a clock, and nothing in it knows a game's rules.
"""
