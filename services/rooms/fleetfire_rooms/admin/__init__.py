"""What runs in the console and in `fleetfire admin`, and not in a replica. It reads the store itself."""
