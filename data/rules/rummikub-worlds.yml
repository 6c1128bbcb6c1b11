# Championship Rummikub: dearer jokers and a shorter clock.
format: 1
extends: rummikub

joker_penalty: 100
turn_seconds: 40
