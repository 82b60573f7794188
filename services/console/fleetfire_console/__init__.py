"""The console: an operator's web page and API, on a port of their own."""
