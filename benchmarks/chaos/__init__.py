"""Games played while their servers are killed, stopped and frozen. docs/chaos.md has the method."""
