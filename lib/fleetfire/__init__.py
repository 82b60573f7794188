"""Fleetfire: Battleship and its relatives."""
