"""What the services are built from. Nothing here is public API, and no client needs it."""
