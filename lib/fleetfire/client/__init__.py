"""The async Python client. Programs import it from `fleetfire`, as docs/reference/python.md describes."""
