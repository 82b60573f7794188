"""Running tournaments: their log, their requests, their games' rooms and their upkeep."""
