"""The async Python client. Programs import it from `fleetfire`, as docs/python.md describes."""
