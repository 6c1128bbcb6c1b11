"""Set each seat's share of the wins beside those that another Hula engine publishes, in docs/evidence.md.

python -m benchmarks.seat_check
"""

import rummy
from benchmarks.timing import publish
from rummy.reports.markup import markdown_table

SEED = 2**61
# From github.com/lowqen/hoola-ai: docs/lab/2026-11-03-p2-rules-v1.1.md, and section 3.5 of STRATEGY.md.
PUBLISHED = {
    "hula-casual (their rules 1.1)": ({}, [[51.4, 48.6], [35.1, 34.9, 30.1]]),
    "With K-A-2, and the upcard to take (their 1.2)": (
        {"ace": "round_the_corner", "thank_you_upcard": True},
        [[53.3, 46.7], [37.8, 33.1, 29.1]],
    ),
}


def shares(games: int) -> list[tuple[str, list[float], list[rummy.Estimate]]]:
    """(the rules, their percentages by seat, our shares by seat)."""
    found = []
    for name, (changes, tables) in PUBLISHED.items():
        for theirs in tables:
            rules = rummy.load_rules("hula-casual", players=len(theirs), **changes)
            totals = rummy.simulate(rules, "counter", games, SEED, totals=True)
            found.append((name, theirs, [totals.estimate("payoff", seat) for seat in range(rules.players)]))
    return found


if __name__ == "__main__":
    size = 400_000
    rows = [
        (name, len(theirs), seat, f"{share}%", f"{ours[seat]:%}")
        for name, theirs, ours in shares(size)
        for seat, share in enumerate(theirs)
    ]
    table = markdown_table(["Rules", "Players", "Seat", "hoola-ai", "Rummy Lab"], rows)
    publish("seats", f"{table}\n\nOurs: {size:,} rounds of `counter` for each table, 95% intervals.")
