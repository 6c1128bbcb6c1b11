# Rummikub with a joker penalty of 30. In a blocked game each loser pays only the gap to the winner's sum.
format: 1
extends: rummikub

joker_penalty: 30
blocked_scoring: difference
