# Rummikub as a club plays it in tournaments.
# Source: the New Zealand club's 2024 rules, as docs/official_rules.md in iky1025/aid_rummikub reports them.
# The club's 200 points for a player who could have opened, and its redeal, are left out.
format: 1
extends: rummikub

joker_penalty: 100
turn_seconds: 40
unopened_penalty: 100
empty_pool: last_turn
