"""Exact counts of the racks that cannot open, which are called *stuck* here."""
