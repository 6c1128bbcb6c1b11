"""What runs inside a notebook: its start, its computed sentences, and its named figures and tables."""
