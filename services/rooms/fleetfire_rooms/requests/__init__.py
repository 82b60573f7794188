"""Answering what gateways ask."""
