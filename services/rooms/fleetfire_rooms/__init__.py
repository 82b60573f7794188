"""The rooms service: lifecycle, limits and refereeing, with no state of its own."""
