"""The games' rules. Nothing here does I/O, reads a clock or imports the rest of Fleetfire."""
