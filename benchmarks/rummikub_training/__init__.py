"""Train Rummikub's ``master`` by policy gradient against a league. Run ``python -m benchmarks.rummikub_training``."""
