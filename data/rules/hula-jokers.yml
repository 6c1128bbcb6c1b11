# Hula with two jokers in the deck.
format: 1
extends: hula

# A joker stands for any card but a 7, and triples the score of a hand caught with it.
jokers: 2
