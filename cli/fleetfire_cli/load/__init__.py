"""The load generator behind `fleetfire load`. `engine.run` plays a `Plan` and returns a `LoadReport`."""
