"""Strategies for Hold That Line."""
