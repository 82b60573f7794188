"""Where a shot's CPU goes. See docs/internals/performance.md."""
