"""Games on disk: saved runs, their checkpoints, and transcripts."""
