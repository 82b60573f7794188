"""Measurements of the product, made with real processes."""
