"""Fits the weights with which `expert` aims."""
