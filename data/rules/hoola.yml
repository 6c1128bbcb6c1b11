# Hoola, with this lab's point scoring.
# Sources for the play: Board Game Arena's help page for Hoola, and pagat.com/rummy/hoola.html.
format: 1
extends: hula

# A 7 counts double in a sum, instead of doubling the hand.
seven_points: 14
seven_multiplier: 1

# Two 7s on the table are a set.
lone_seven_grows: run_or_set

# Stop may be called with 10 or less, and a low or high hand wins on any turn.
stop_below: 11
special_turn: any

# Anyone may claim a discard, but only for a new meld of three or more.
thank_you: anyone
thank_you_layoff: false
thank_you_lone_seven: false
