"""The bundled reports. To add one, put its notebook in ``notebooks/`` and name it here."""

# In the order of the index page, with the games that each runs for by default.
REPORTS = {
    "opening-odds": ("hula", "rummikub"),
    "deck-exhaustion": ("hula", "rummikub"),
    "hoarding-cost": ("hula",),
    "which-rules-matter": ("hula", "rummikub"),
    "strategy-card": ("hula",),
    "hula-claims": ("hula",),
    "rare-endings": ("hula",),
    "rummikub-tactics": ("rummikub",),
    "luck-or-skill": ("hula", "rummikub"),
    "rule-search": ("hula", "rummikub"),
    "rule-diff": (),
}
MAIN = ("opening-odds", "deck-exhaustion", "hoarding-cost", "which-rules-matter")  # written if none is named
ONE_GAME_AT_A_TIME = {"rule-search", "rule-diff"}  # given no rules, these play the first game that takes the settings
# Retired reports, which users' records may still name, and the successor of each. Several may share one.
RETIRED = {
    "hold-or-register": "strategy-card",
    "deck-checks": "which-rules-matter",
    "hoarding-checks": "which-rules-matter",
    "rummikub-checks": "rummikub-tactics",
}
OTHER_GAME = {
    "hula": "This report is about Hula. For Rummikub, run `rummy report rummikub-tactics`.",
    "rummikub": "This report is about Rummikub. For Hula, run `rummy report hoarding-cost`.",
}
