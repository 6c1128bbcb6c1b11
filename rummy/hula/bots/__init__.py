"""The hand-written Hula bots, and the table that seats compiled and Python players."""
