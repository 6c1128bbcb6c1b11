# Hula with two jokers in the deck. Source: as for hula, whose guide gives the rules for jokers.
format: 1
extends: hula

# A joker stands for any card but a 7, and triples the score of a hand caught with it.
jokers: 2
