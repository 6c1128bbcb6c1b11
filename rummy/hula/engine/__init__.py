"""The rules of Hula as a compiled state machine, and the columns that it writes for each game."""
