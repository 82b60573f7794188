"""The HTTP side of the gateway: the API and the web app."""
