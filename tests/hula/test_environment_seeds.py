import copy
import multiprocessing
import pickle

import pytest

import rummy
from rummy.game.networks import TRAINING_SEEDS


def deal(table, seed=None):
    table.reset(seed=seed)
    return [table.unwrapped.round.view(seat).hand for seat in range(4)]


def start(table):
    """Return the first deal, and some random actions."""
    return str(deal(table)), str([table.action_space("player_0").sample() for _ in range(12)])


def test_unseeded_environments_and_their_early_copies_differ():
    table = rummy.hula.env()
    tables = [rummy.hula.env(), copy.deepcopy(table), pickle.loads(pickle.dumps(table)), table]
    deals, actions = zip(*map(start, tables), strict=True)
    assert len(set(deals)) == len(set(actions)) == 4
    assert all(0 <= each.deal_seed < TRAINING_SEEDS - 2**32 for each in tables)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_forked_workers_differ():
    table, context = rummy.hula.env(), multiprocessing.get_context("fork")
    results = context.Queue()
    workers = [context.Process(target=lambda: results.put(start(table)), daemon=True) for _ in range(2)]
    for worker in workers:
        worker.start()
    deals, actions = zip(*(results.get(timeout=60) for _ in workers), start(table), strict=True)
    assert len(set(deals)) == len(set(actions)) == 3


def test_the_seed_used_repeats_the_run():
    table, again = rummy.hula.env(), rummy.hula.env()
    deals = [deal(table), deal(table)]
    assert table.game == 1 and deals[0] != deals[1]
    assert [deal(again, table.deal_seed), deal(again)] == deals


def test_a_seed_gives_the_deals_of_a_simulation():
    table = rummy.hula.env()
    deal(table)
    for game, seed in enumerate([7, None, None]):
        assert deal(table, seed) == rummy.replay("hula", game, seed=7).hands(0)
        assert (table.deal_seed, table.game) == (7, game)
