"""The candidate moves of a typed Rummikub position, and their play-outs."""
