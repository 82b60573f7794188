"""Fleetfire beside a plain relay, Colyseus and boardgame.io, on one workload."""
