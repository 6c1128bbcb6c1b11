"""Bitboards, random streams, compiling and its cache."""
