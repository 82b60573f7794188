"""Quick match: pairing strangers who want the same game."""
