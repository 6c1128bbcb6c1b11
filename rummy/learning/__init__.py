"""Self-play and fitting for the learned Hula player."""
