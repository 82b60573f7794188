"""`fleetfire arena`: a local round robin of bot files and built-in levels."""
