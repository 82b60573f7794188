"""Failures that are the user's to put right."""


class CommandError(Exception):
    """Ends the command with one plain line, which says what to do, and no traceback."""
