"""A tournament, as pure functions of its state, an order or a game's result, the time and chance."""
