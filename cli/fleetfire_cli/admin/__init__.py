"""`fleetfire admin`: an operator's view of rooms, over NATS."""
