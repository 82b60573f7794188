"""The one HTTP server, for gateways, bridges and the ops port."""
