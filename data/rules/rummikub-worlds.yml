# Championship Rummikub: dearer jokers and a shorter clock.
# It has no source: the figures were not checked against a championship's own rules.
format: 1
extends: rummikub

joker_penalty: 100
turn_seconds: 40
