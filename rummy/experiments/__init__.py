"""Questions that are answered by playing or counting many games, and the cache of their results."""
