"""Games played while their servers are killed, stopped and frozen. docs/internals/chaos.md has the method."""
