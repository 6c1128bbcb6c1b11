"""Playing many games: seats, batches, threads and Dask, saved runs, transcripts and matches."""
