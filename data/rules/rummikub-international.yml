# Rummikub with a joker penalty of 30. In a blocked game each loser pays only the gap to the winner's sum.
# Source: both are in the rules of rummy-games.com, as the README of github.com/machocam/rummikub quotes them. Those
# rules are called Sabra and open with 50; this preset takes only their scoring, and its name has no source.
format: 1
extends: rummikub

joker_penalty: 30
blocked_scoring: difference
