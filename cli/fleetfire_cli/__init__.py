"""The `fleetfire` command."""
