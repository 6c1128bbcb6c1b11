# Rummikub by its default rules. To change a few, write your own file that starts with 'extends: rummikub'.
# Source: a Korean players' guide, but with the publisher's opening of at least 30. docs/rules.md marks our readings.
format: 1
game: rummikub

# Seats at the table. (2 to 6)
players: 4

# Jokers in the box. (0 to 4)
jokers: 2

# Tiles dealt to each player. (7 to 20)
rack_size: 14

# Copies of each numbered tile. (1 to 3)
copies: 2

# The least that an opening must be worth. (0 to 100)
opening_points: 30

# Jokers may be part of an opening. (true, false)
joker_may_open: true

# The opening turn may go on as a normal play. (true, false)
play_after_opening: false

# A table set with a joker may be rearranged, or only added to. (free, locked)
table_joker: free

# What a joker adds to a rack's sum. (0 to 10000)
joker_penalty: 50

# Above 0, this replaces the sum of a player who never opened. (0 to 10000)
unopened_penalty: 0

# The clock for one turn. Only the fallible bot runs out of it. (1 to 86400)
turn_seconds: 60

# Tiles drawn for running out of time. (0 to 160)
penalty_tiles: 3

# What a loser pays in a blocked game: their sum, or their sum minus the winner's. (plain, difference)
blocked_scoring: plain

# Play for the scores, or only to win. (scores, win)
stakes: scores

# A run may end 12, 13, 1. That 1 is worth 1. (true, false)
one_after_thirteen: false

# Once the pool is empty: play on until all pass, or one more turn each. (play_on, last_turn)
empty_pool: play_on

# The most rounds in a match. (1 to 100)
match_rounds: 4

# Above 0, a match also ends once anyone's total of scores is this or more. (0 to 1000000000)
match_limit: 0

# Who starts the next round: the winner, the next player, or whoever came last. (winner, next, loser)
starter: winner

# A tied match is shared, or goes to the best total of scores. (shared, points)
match_tie: shared
