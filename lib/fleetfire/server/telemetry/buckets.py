"""Histogram buckets that all services share, so that their latencies compare."""

# From a healthy move, about a millisecond, to an election in NATS.
LATENCY_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15)
