"""Help with one position or one round: advice, the solver, reviews and practice sessions."""
