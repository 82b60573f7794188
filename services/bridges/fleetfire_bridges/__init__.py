"""Clients of Fleetfire that speak the wire formats of three older programs."""
