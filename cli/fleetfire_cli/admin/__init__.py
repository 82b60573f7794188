"""`fleetfire admin`: what the console does, from a terminal, and backups."""
