"""The terminal client. docs/terminal.md describes it as a player sees it."""
