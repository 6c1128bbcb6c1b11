"""Train Rummikub's ``master`` by policy gradient against a league. Run ``python -m benchmarks.rummikub_training``.

It takes about half an hour of CPU time, and needs PyTorch, which the package does not.

The method is proximal policy optimisation. The network plays against a league: itself, its earlier selves, simple bots,
random tacticians, and challengers that were trained to beat it. Half of its tables have the default rules, and the rest
have any preset, seats, stakes and a few house rules. During training only, a second network that sees every rack judges
the moves. The shipped network was trained without the search of the ending for two.

The moves are drawing, the most points, the same without jokers, up to three single tiles, and a run and a group from
its rack. Before it has opened they are drawing, its largest opening with and without jokers, and a small one. The
network sees the rules, the pool, its own rack, the tiles that even its best move would leave, and what each move offers
to the others. Of a rival it sees the rack's size, and how often and how much that player has laid.
"""
