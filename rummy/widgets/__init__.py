"""What players look at: cards and tiles drawn in a terminal or a notebook, replays, and the explorer."""
