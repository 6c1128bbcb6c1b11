"""Errors, typed settings, files, languages, and reading what people type."""
