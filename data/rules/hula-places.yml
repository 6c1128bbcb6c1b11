# Hula with each round settled by place. It has no single source: it is this lab's own example of such a table.
format: 1
extends: hula

# Each loser pays a stake for every player ahead of them, times their penalties.
stakes: places

# Whoever throws the card that the winner takes to go out pays for all (땡큐박).
thrower_pays: true

# A special costs the others four times as much.
special_multiplier: 4
