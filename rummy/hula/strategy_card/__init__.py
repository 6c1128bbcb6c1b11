"""The strategy card: a few lines for a person to play by, fitted to the choices of masters."""
