"""Requests from gateways to rooms replicas, over the broker. Internal, and versioned for rolling upgrades."""
