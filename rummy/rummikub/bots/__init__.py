"""The Rummikub bots, what they see, and the table that seats compiled and Python players."""
