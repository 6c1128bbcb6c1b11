# Rummikub with a joker penalty of 30. In a blocked game each loser pays only the gap to the winner's sum.
# Source: the joker's 30 is in the rules quoted by the README of github.com/machocam/rummikub. The blocked scoring and
# the preset's name have no source.
format: 1
extends: rummikub

joker_penalty: 30
blocked_scoring: difference
