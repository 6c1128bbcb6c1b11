"""What a game offers the layers that use it: a Strategy, a View and a Table."""
