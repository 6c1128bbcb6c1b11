# One round, played only to win. Source: RULES.md, version 1.1, of github.com/lowqen/hoola-ai.
format: 1
extends: hula

# Points only decide who wins.
stakes: win

# Q-K-A is a run and K-A-2 is not. Another 7 may join a lone 7.
ace: high_or_low
lone_seven_grows: run_or_set

# A discard is taken only for a new meld of three or more, and the first upcard not at all.
thank_you_layoff: false
thank_you_lone_seven: false
thank_you_upcard: false

# Stop may be called with 10 or less. There are no specials.
stop_below: 11
four_sevens: false
special_turn: never

# The source sets no limit; this is the most that the lab allows.
reshuffles: 5
