# Rules for Rummy Lab. Change any value; a key that is left out keeps its default.
format: 1
game: hula
name: "best-1"

# Seats at the table. (2 to 6)
players: 4

# Jokers added to the 52 cards. A joker stands for any card but a 7. (0 to 2)
jokers: 0

# Cards dealt to each player. (5 to 10)
hand_size: 7

# Which runs may hold an ace: A-2-3, Q-K-A and K-A-2; the first two; or only A-2-3. (round_the_corner, high_or_low, low)
ace: round_the_corner

# A single 7 is a meld. (true, false)
lone_seven: true

# What may be laid off on a lone 7: only the 6 or 8 of its suit, or also another 7. (run, run_or_set)
lone_seven_grows: run

# Who may take the top discard. (next_player, anyone, never)
thank_you: anyone

# A discard may be taken for a lay-off, not only for a new meld. (true, false)
thank_you_layoff: true

# A discard may be taken to stand as a lone 7. (true, false)
thank_you_lone_seven: true

# The first upcard may be taken. (true, false)
thank_you_upcard: true

# A player may call stop with a sum below this. 0 switches stop off. (0 to 1000)
stop_below: 10

# Only a registered player may call stop. (true, false)
stop_needs_registration: false

# A caller who ties for the lowest sum wins alone. (true, false)
stop_tie_wins: false

# Four 7s in hand win at once. (true, false)
four_sevens: true

# On which of their own turns an unregistered player may win with a low or high hand. (second, any, never)
special_turn: second

# A sum of at most this is a low hand. (0 to 1000)
low_hand: 15

# A sum of at least this is a high hand. (0 to 1000)
high_hand: 83

# How many times in a round the discards may become a new stock. (0 to 5)
reshuffles: 0

# What a 7 adds to a hand's sum. (0 to 100)
seven_points: 7

# What a joker adds to a hand's sum. (0 to 100)
joker_points: 0

# What J, Q and K add to every sum: 11, 12 and 13, or 10 each. (rank, ten)
court_points: rank

# Penalty factor for 7s left in hand. 1 switches it off. (1 to 50)
seven_multiplier: 2

# Penalty factor for jokers left in hand. 1 switches it off. (1 to 50)
joker_multiplier: 3

# Penalty factor for never having melded. (1 to 50)
unregistered_multiplier: 2

# Penalty factor when an opponent makes a hula. (1 to 50)
hula_multiplier: 2

# The factor for n 7s or n jokers: the multiplier times n, or to the power n. (linear, exponential)
penalty_growth: linear

# Whether the 7, joker and unregistered factors all apply, or only the largest. (multiply, largest)
penalty_stacking: multiply

# What the others score after a failed stop. (zero, hand)
failed_stop_others: zero

# What the caller of a failed stop scores: all hands' sums, or their own hand. (all_hands, own_hand)
failed_stop_caller: all_hands

# Penalty factor for a failed call of stop. (1 to 50)
failed_stop_multiplier: 1

# Penalty factor when an opponent wins by a special. (1 to 50)
special_multiplier: 1

# Play on points, to win, or for losers to pay their score, the difference, or by place. (table, win, scores, differences, places)
stakes: table

# Whoever throws the card that the winner takes to go out pays for all. (true, false)
thrower_pays: false

# The most that anyone scores in a round, after every factor. 0 is no cap. (0 to 1000000)
score_cap: 0

# The most rounds in a match. (1 to 100)
match_rounds: 4

# Above 0, a match also ends once anyone's total of scores is this or more. (0 to 1000000000)
match_limit: 0

# Who starts the next round: the winner, the next player, or whoever came last. (winner, next, loser)
starter: winner

# A tied match is shared, or goes to the best total of scores. (shared, points)
match_tie: shared
