"""What a replica does unasked, as one of several: heartbeats, deadlines and cleaning up."""
