"""A round played one move at a time: by a program, from a record, or through PettingZoo."""
