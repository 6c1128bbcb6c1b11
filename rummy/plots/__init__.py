"""A DataFrame of estimates in, a Matplotlib figure out."""
