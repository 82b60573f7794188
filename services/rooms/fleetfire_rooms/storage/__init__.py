"""Keeping rooms in the broker: their records, and how a change to one is committed."""
