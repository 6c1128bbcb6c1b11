"""The learned player: the moves that it weighs, what it sees of them, and its choice."""
