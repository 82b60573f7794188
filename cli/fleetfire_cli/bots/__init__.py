"""The bot kit: a user's file, the process that runs it, and `fleetfire bot`."""
