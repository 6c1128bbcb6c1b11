"""The ``rummy`` command: it parses arguments and prints."""
