"""From games to estimates, each with its interval and sample size."""
