"""Cards, moves and positions as text: reading them, writing them, and saying why a move is refused."""
