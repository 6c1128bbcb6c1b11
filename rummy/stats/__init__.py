"""Estimates, their intervals and their words, and the one aggregator of games into them."""
