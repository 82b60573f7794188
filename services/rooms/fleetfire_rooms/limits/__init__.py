"""The limits that hold across replicas. Each is a stream that the broker refuses to overfill."""
