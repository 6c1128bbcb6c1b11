"""Slow, obvious versions of the rules. They share no code with the package, and work on cards as text."""
