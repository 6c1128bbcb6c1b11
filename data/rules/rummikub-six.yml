# The larger box: 160 tiles for six players.
format: 1
extends: rummikub

players: 6
copies: 3
jokers: 4
