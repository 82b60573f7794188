"""What an operator sees and does, whether from the console or from `fleetfire admin`."""
