"""A race plays each sample once for each candidate, and only for those that are still in it."""

import numpy as np
import pytest

from rummy.stats.successive_halving import Race


@pytest.fixture
def played():
    return []


@pytest.fixture
def race(played):
    def play(candidates, samples):
        played.append((candidates, samples))
        return [100 * np.array(samples) + candidate for candidate in candidates]  # luck dwarfs the differences

    return Race(4, play)


def test_heats_go_on_until_one_candidate_is_left(race, played):
    race.run([2, 4, 8], lambda: race.live[len(race.live) // 2 :])
    assert (race.live, race.heats) == ([3], 2)
    assert played == [([0, 1, 2, 3], range(2)), ([2, 3], range(2, 4))]
    assert [row.tolist() for row in race.results] == [[0, 100], [1, 101], [2, 102, 202, 302], [3, 103, 203, 303]]


def test_a_candidate_that_dropped_out_catches_up_on_what_it_missed(race, played):
    race.sample([0], 1)
    race.sample([1], 3)
    race.sample([0, 0, 1, 2], 3)
    assert played[2:] == [([0], range(1, 3)), ([2], range(3))]
    assert race.results[0].tolist() == [0, 100, 200]


def test_luck_cancels_in_the_gaps(race):
    race.run([3], lambda: [0, 3])
    assert race.gaps(1).tolist() == [[-1, -1, -1], [2, 2, 2]]
