"""Frozen, validated rule sets, and the files that hold them."""
