"""Hula by enumeration, and a referee for transcripts."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import prod

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
DECK = [rank + suit for suit in "SHDC" for rank in RANKS]


def face(card):
    return card.removeprefix("JK=")


def physical(card):
    return card.split("=")[0]


def rank(card):
    return RANKS.index(face(card)[:-1]) + 1


def sevens(hand):
    return sum(card[0] == "7" for card in hand)


@cache
def stretches(ace):
    line = {"low": RANKS, "high_or_low": [*RANKS, "A"], "round_the_corner": RANKS * 2}[ace]
    return {frozenset(line[start : start + size]) for size in range(1, 14) for start in range(len(line) - size + 1)}


def is_meld(rules, cards, grown=False):
    naturals = [card for card in cards if not card.startswith("JK")]
    if not naturals or "JK" in cards or any(card.startswith("JK=7") for card in cards):
        return False
    ranks, suits = {face(card)[:-1] for card in cards}, {card[-1] for card in cards}
    if len(ranks) == 1 and len(cards) in (3, 4):
        return True
    is_run = len(suits) == 1 and len(ranks) == len(cards) and frozenset(ranks) in stretches(rules["ace"])
    return is_run and (len(cards) >= 3 or (rules["lone_seven"] and "7" in ranks and (grown or len(cards) == 1)))


def may_grow(rules, meld, added):
    if len(meld) == 1 and sevens(added):
        return rules["lone_seven_grows"] == "run_or_set" and sevens(added) == len(added)
    return is_meld(rules, (*meld, *added), grown=True)


def namings(cards, beside=()):
    """Every way to name the jokers that could matter beside these cards."""
    naturals = [card for card in cards if card != "JK"]
    if not naturals and not beside:
        return
    anchor = face([*naturals, *beside][0])
    names = [f"JK={card}" for card in DECK if card[-1] == anchor[-1] or card[:-1] == anchor[:-1]]
    for chosen in product(names, repeat=len(cards) - len(naturals)):
        yield (*naturals, *chosen)


def subsets(hand, largest):
    for size in range(1, largest + 1):
        for cards in set(combinations(sorted(hand), size)):
            naturals = [card for card in cards if card != "JK"]
            if len({card[-1] for card in naturals}) <= 1 or len({card[:-1] for card in naturals}) == 1:
                yield cards


def holds_meld(rules, hand):
    return any(is_meld(rules, named) for cards in subsets(hand, 3) for named in namings(cards))


def every_laydown(rules, hand, table, registered):
    """Each set of cards that one turn can lay down after a draw, with no joker standing for a card of the hand."""
    doubles = {f"JK={card}" for card in hand}

    def fair(options):
        return [named for named in options if not doubles & set(named)]

    @cache
    def search(hand, table, registered):
        found = {()}
        for cards in subsets(hand, 3):
            rest = tuple(sorted((Counter(hand) - Counter(cards)).elements()))
            tables = [(*table, named) for named in fair(namings(cards)) if is_meld(rules, named)]
            for index, meld in enumerate(table if registered and len(cards) == 1 else []):
                grown = [named for named in fair(namings(cards, meld)) if may_grow(rules, meld, named)]
                tables += [(*table[:index], (*meld, *named), *table[index + 1 :]) for named in grown]
            for after in {tuple(sorted(tuple(sorted(meld)) for meld in each)) for each in tables}:
                found |= {tuple(sorted(cards + more)) for more in search(rest, after, True)}
        return found

    return search(tuple(sorted(hand)), tuple(map(tuple, table)), registered)


def most_playable(rules, hand, table, registered, taken=None, may_lay_off_taken=True):
    """The most cards that one turn can lay down; -1 if the taken card cannot be played first."""

    @cache
    def search(hand, table, registered, taken):
        best = -1 if taken else 0
        for cards in subsets(hand, len(hand) if taken else 3):
            if taken and taken not in cards:
                continue
            rest = tuple((Counter(hand) - Counter(cards)).elements())
            tables = [(*table, named) for named in namings(cards) if is_meld(rules, named)]
            if taken and len(cards) == 1 and not rules["thank_you_lone_seven"]:
                tables = []
            if registered and (may_lay_off_taken if taken else len(cards) == 1):
                for index, meld in enumerate(table):
                    for named in namings(cards, meld):
                        if may_grow(rules, meld, named):
                            tables.append((*table[:index], (*meld, *named), *table[index + 1 :]))
            for after in {tuple(sorted(tuple(sorted(meld)) for meld in each)) for each in tables}:
                best = max(best, len(cards) + search(rest, after, True, None))
                if best == len(hand):
                    return best
        return best

    return search(tuple(sorted(hand)), tuple(map(tuple, table)), registered, taken)


def hand_sum(rules, hand, seven=None):
    seven = rules["seven_points"] if seven is None else seven
    points = {name: place + 1 for place, name in enumerate(RANKS)} | {"7": seven}
    if rules["court_points"] == "ten":
        points |= {"J": 10, "Q": 10, "K": 10}
    return sum(rules["joker_points"] if card == "JK" else points[card[:-1]] for card in hand)


def factor(rules, hand, registered):
    factors = [1 if registered else rules["unregistered_multiplier"]]
    for held, multiplier in (sevens(hand), rules["seven_multiplier"]), (hand.count("JK"), rules["joker_multiplier"]):
        if held and multiplier > 1:
            factors.append(multiplier * held if rules["penalty_growth"] == "linear" else multiplier**held)
    return prod(factors) if rules["penalty_stacking"] == "multiply" else max(factors)


def score(rules, hand, registered):
    return hand_sum(rules, hand) * factor(rules, hand, registered)


# A transcript of the first release has none of these keys.
LATER_KEYS = {
    **{"lone_seven_grows": "run", "thank_you_lone_seven": True, "thank_you_upcard": True, "court_points": "rank"},
    **{"stop_needs_registration": False, "failed_stop_caller": "all_hands", "failed_stop_multiplier": 1},
    **{"special_multiplier": 1, "stakes": "table", "thrower_pays": False, "score_cap": 0},
}


class Referee:
    """Asserts that every event is legal. ``on_draw`` sees each position just after a draw or a take."""

    def __init__(self, transcript, on_draw=None):
        self.rules, self.on_draw = LATER_KEYS | transcript["rules"], on_draw
        self.hands = [list(hand) for hand in transcript["hands"]]
        self.stock, self.pile, self.table = list(transcript["stock"]), [transcript["upcard"]], []
        self.seats = range(self.rules["players"])
        self.own_turns, self.opened = [0 for _ in self.seats], [None for _ in self.seats]
        self.next, self.thrower, self.actor, self.taken, self.outcome = 0, None, None, None, None
        self.reshuffles, self.must_reshuffle, self.taken_from = 0, False, None
        assert [len(hand) for hand in self.hands] == [self.rules["hand_size"]] * self.rules["players"]
        for event in transcript["events"]:
            assert self.outcome is None and self.must_reshuffle == (event["do"] == "reshuffle")
            getattr(self, event["do"])(event)
            everywhere = [*self.stock, *self.pile, *(card for part in self.hands + self.table for card in part)]
            assert sorted(map(physical, everywhere)) == sorted(DECK + ["JK"] * self.rules["jokers"])
        if cap := self.rules["score_cap"]:
            self.outcome = *self.outcome[:2], [cap if each > cap else each for each in self.outcome[2]]
        assert self.outcome == (transcript["ending"], transcript["winners"], transcript["scores"])

    def begin_turn(self, seat):
        assert self.actor is None
        self.actor, self.taken_from = seat, None
        self.own_turns[seat] += 1

    def draw(self, event):
        assert event["seat"] == self.next and event["card"] == self.stock.pop(0)
        self.gain(event)

    def take(self, event):
        allowed = {"never": [], "next_player": [self.next], "anyone": set(self.seats) - {self.thrower}}
        assert event["seat"] in allowed[self.rules["thank_you"]] and event["card"] == self.pile.pop()
        assert self.thrower is not None or self.rules["thank_you_upcard"]
        self.taken = event["card"]
        self.gain(event)
        self.taken_from = self.thrower

    def gain(self, event):
        self.begin_turn(event["seat"])
        self.hands[self.actor].append(event["card"])
        if self.on_draw:
            self.on_draw(self)

    @property
    def may_lay_off_taken(self):
        return self.rules["thank_you_layoff"] and self.actor == self.next

    def spend(self, event):
        assert event["seat"] == self.actor and event["cards"]
        assert self.taken is None or self.taken in map(physical, event["cards"])
        self.taken = None
        for card in event["cards"]:
            self.hands[self.actor].remove(physical(card))
        if not self.hands[self.actor]:
            self.go_out()

    def meld(self, event):
        assert is_meld(self.rules, event["cards"]) and len(set(map(face, event["cards"]))) == len(event["cards"])
        assert event["cards"] != [self.taken] or self.rules["thank_you_lone_seven"]
        self.table.append(list(event["cards"]))
        self.opened[self.actor] = self.opened[self.actor] or self.own_turns[self.actor]
        self.spend(event)

    def layoff(self, event):
        assert self.opened[self.actor] and (self.taken is None or self.may_lay_off_taken)
        assert may_grow(self.rules, self.table[event["meld"]], event["cards"])
        self.table[event["meld"]] += event["cards"]
        self.spend(event)

    def discard(self, event):
        assert event["seat"] == self.actor and self.taken is None
        self.hands[self.actor].remove(event["card"])
        self.pile.append(event["card"])
        if not self.hands[self.actor]:
            self.go_out()
        elif not self.stock and self.reshuffles < self.rules["reshuffles"] and len(self.pile) > 1:
            self.must_reshuffle = True
        elif not self.stock:
            self.outcome = "exhausted", self.lowest(self.seats), self.scores()
        self.thrower, self.next, self.actor = self.actor, (self.actor + 1) % len(self.seats), None

    def reshuffle(self, event):
        assert sorted(event["stock"]) == sorted(self.pile[:-1])
        self.stock, self.pile = list(event["stock"]), self.pile[-1:]
        self.reshuffles, self.must_reshuffle = self.reshuffles + 1, False

    def scores(self):
        return [score(self.rules, self.hands[seat], self.opened[seat]) for seat in self.seats]

    def lowest(self, seats):
        sums = {seat: hand_sum(self.rules, self.hands[seat]) for seat in seats}
        return [seat for seat in sums if sums[seat] == min(sums.values())]

    def go_out(self):
        hula = self.opened[self.actor] == self.own_turns[self.actor]
        times = self.rules["hula_multiplier"] if hula else 1
        self.outcome = "hula" if hula else "out", [self.actor], [times * each for each in self.scores()]

    def stop(self, event):
        assert event["seat"] == self.next
        self.begin_turn(self.next)
        sums = [hand_sum(self.rules, hand) for hand in self.hands]
        own, rivals = sums[self.actor], self.lowest(set(self.seats) - {self.actor})
        assert own < self.rules["stop_below"]
        assert self.opened[self.actor] or not self.rules["stop_needs_registration"]
        if own < sums[rivals[0]] or (own == sums[rivals[0]] and self.rules["stop_tie_wins"]):
            self.outcome = "stop", [self.actor], self.scores()
            return
        scores = self.scores() if self.rules["failed_stop_others"] == "hand" else [0 for _ in self.seats]
        scores[self.actor] = sum(sums) * (self.rules["seven_multiplier"] if sevens(self.hands[self.actor]) else 1)
        if self.rules["failed_stop_caller"] == "own_hand":
            scores[self.actor] = self.scores()[self.actor]
        scores[self.actor] *= self.rules["failed_stop_multiplier"]
        self.outcome = "failed_stop", sorted(rivals), scores

    def special(self, event):
        at_start = self.actor is None
        if at_start:
            self.begin_turn(self.next)
        assert event["seat"] == self.actor
        hand, rules = self.hands[self.actor], self.rules
        in_time = {"any": True, "never": False, "second": self.own_turns[self.actor] == 2}[rules["special_turn"]]
        extreme = not rules["low_hand"] < hand_sum(rules, hand, seven=7) < rules["high_hand"]
        assert (rules["four_sevens"] and sevens(hand) == 4) or (
            at_start and in_time and extreme and not self.opened[self.actor]
        )
        self.outcome = (
            "special",
            [self.actor],
            [
                0 if seat == self.actor else each * rules["special_multiplier"]
                for seat, each in enumerate(self.scores())
            ],
        )

    def is_ahead(self, one, other):
        ending, winners, _ = self.outcome
        if one in winners or other in winners:
            return other not in winners
        if ending == "failed_stop" and self.actor in (one, other):
            return one != self.actor
        if bool(self.opened[one]) != bool(self.opened[other]):
            return bool(self.opened[one])
        return hand_sum(self.rules, self.hands[one]) < hand_sum(self.rules, self.hands[other])

    def places(self):
        return [1 + sum(self.is_ahead(other, seat) for other in self.seats) for seat in self.seats]

    def dues(self):
        """What each loser owes, before anyone is made to pay for another."""
        rules, (ending, winners, scores) = self.rules, self.outcome
        losers = [seat for seat in self.seats if seat not in winners]
        if rules["stakes"] == "scores":
            return {seat: scores[seat] for seat in losers}
        if rules["stakes"] == "differences":
            return {seat: max(scores[seat] - min(scores[winner] for winner in winners), 0) for seat in losers}
        times = {"hula": rules["hula_multiplier"], "special": rules["special_multiplier"]}.get(ending, 1)
        places = self.places()
        return {
            seat: (places[seat] - 1) * factor(rules, self.hands[seat], self.opened[seat]) * times for seat in losers
        }

    def payoffs(self):
        rules, (ending, winners, scores) = self.rules, self.outcome
        if rules["stakes"] == "table":
            return [float(Fraction(sum(scores) - own, len(scores) - 1) - own) for own in scores]
        if rules["stakes"] == "win":
            return [(seat in winners) / len(winners) for seat in self.seats]
        paid = self.dues()
        if ending == "failed_stop" and rules["stakes"] == "places":
            if rules["failed_stop_others"] == "zero":
                paid = {self.actor: sum(paid.values())}
            paid[self.actor] *= rules["failed_stop_multiplier"]
        if ending in ("out", "hula") and rules["thrower_pays"] and self.taken_from is not None:
            paid = {self.taken_from: sum(paid.values())}
        return [sum(paid.values()) / len(winners) if seat in winners else -paid.get(seat, 0) for seat in self.seats]
