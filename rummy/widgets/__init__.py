"""What players look at: replays, the explorer and the practice table."""
