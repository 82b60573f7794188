"""The WebSocket side of the gateway. uvicorn hands each upgraded connection to a `Socket`."""
