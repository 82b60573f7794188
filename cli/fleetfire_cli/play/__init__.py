"""The terminal client. docs/guides/terminal.md describes it as a player sees it."""
