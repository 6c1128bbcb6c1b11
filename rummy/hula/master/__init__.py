"""The learned player: every move is listed, a network values the position after each, and the best is made."""
