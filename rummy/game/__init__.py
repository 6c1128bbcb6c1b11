"""What the two games have in common: the ``Game`` interface, and strategies, players, views and tables."""
