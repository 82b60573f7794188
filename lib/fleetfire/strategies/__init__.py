"""How the AI chooses its moves. Nothing here does I/O, and both chance and the clock are handed in."""
