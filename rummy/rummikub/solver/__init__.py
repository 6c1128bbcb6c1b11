"""The exact search for the move that lays the most tiles or points."""
