# The larger box: 160 tiles for six players.
# It has no source: the counts were not checked against the box's own rules.
format: 1
extends: rummikub

players: 6
copies: 3
jokers: 4
