"""Self-play and fitting for the master's network."""
