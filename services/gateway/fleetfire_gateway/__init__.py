"""The gateway: checks frames, holds sockets, and knows no rules."""
