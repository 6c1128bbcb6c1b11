"""The rules of Rummikub as a compiled state machine, and the columns that it writes for each game."""
