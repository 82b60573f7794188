"""The AI service: takes seats from a queue and plays them like any other client."""
