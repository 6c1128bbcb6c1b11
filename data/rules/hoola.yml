# The play described by Board Game Arena and pagat.com, with this lab's point scoring.
format: 1
extends: hula

# A 7 counts double in a sum, instead of doubling the hand.
seven_points: 14
seven_multiplier: 1

# Stop may be called with 10 or less, and a low or high hand wins on any turn.
stop_below: 11
special_turn: any

# Anyone may claim a discard, but only for a new meld.
thank_you: anyone
thank_you_layoff: false
