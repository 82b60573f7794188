"""Strategies that play any `NavalRules`."""
