"""Playing many games: the registry of games, line-ups, batches, Dask and matches."""
