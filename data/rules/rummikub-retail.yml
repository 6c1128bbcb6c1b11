# Rummikub as the retail rule book has it: most games won takes the match, and points only break a tie.
# Source: second-hand, as docs/official_rules.md in github.com/iky1025/aid_rummikub reports that book.
format: 1
extends: rummikub

joker_penalty: 30
blocked_scoring: difference
stakes: win
match_tie: points
