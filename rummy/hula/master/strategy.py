"""``Master``: the learned bot, as a class to play or to subclass."""

from typing import Any, ClassVar

import numpy as np

from rummy.core.errors import RummyError
from rummy.core.settings import Choice, Count, Name, Setting
from rummy.game.networks import Network, requested
from rummy.game.strategy import Search, settings_of
from rummy.hula.bots import policies
from rummy.hula.bots.strategies import SEARCHED_STAGES, Hoarder, HulaStrategy
from rummy.hula.engine import state
from rummy.hula.master import networks
from rummy.hula.master.buffers import LAYERS
from rummy.hula.master.networks import buffers_for
from rummy.hula.master.policy import think
from rummy.hula.master.search import MasterSearch
from rummy.kernel.compiling import Record
from rummy.kernel.linking import address_of
from rummy.rules.definitions import HulaRules


class Master(HulaStrategy):
    """Makes the move that a network, trained by self-play, expects the best payoff from under the table's rules.

    When it plays, the games table has the columns ``held_back``, ``held_seven`` and ``held_joker``: whether, in some
    turn, it kept a card that it could have laid down, and whether one was a 7 or a joker.

    Args:
        search: The number of samples of the hidden cards on which it plays its best moves out; 0 for no search.
        hold: When it holds cards back: ``"judged"`` (when that pays), ``"never"``, or as ``Hoarder``'s ``hold``.
        give_up: If it hoards, the number of its own turns for which it does so.
        weights: The name of its network. ``"best"`` is the one that is shipped for the stakes.

    >>> int(rummy.simulate("hula", Master(hold="never"), games=20).held_back.sum())
    0
    """

    name = "master"
    _settings: ClassVar[dict[str, Setting]] = {
        "search": Setting(0, Count(0, 1_000_000), "Samples of the hidden cards on which it plays its best moves out."),
        "hold": Setting(
            "judged", Choice(("judged", "never", *policies.HOARDS)), "When it pays, never, or as a hoarder."
        ),
        "give_up": settings_of(Hoarder)["give_up"],
        "weights": Setting("best", Name(), "The name of its network. The best is the shipped one for the stakes."),
    }

    def _load_network(self, rules: HulaRules, name: str | None, loaded: Network | None) -> Network:
        return requested(self._parameters()["weights"], name, loaded, LAYERS) or networks.shipped(rules)

    def _link(self, bot: Record, rules: HulaRules, network: Network, buffers: dict[Any, Any]) -> Search | None:
        if network not in buffers:
            buffers[network] = buffers_for(network, rules)
        bot["think"], bot["buffers"] = think.address, address_of(buffers[network])
        return MasterSearch(rules, network, buffers[network][0]) if bot["effort"] else None

    def _columns(self, rows: np.ndarray) -> dict[str, np.ndarray]:
        flags = {"held_back": state.HELD_ANY, "held_seven": state.HELD_SEVEN, "held_joker": state.HELD_JOKER}
        return {name: rows["held_in"] & flag != 0 for name, flag in flags.items()}

    def _install(self, bot: Record) -> None:
        super()._install(bot)
        parameters = self._parameters()
        if parameters["hold"] not in policies.HOARDS and hasattr(self, "give_up"):
            raise RummyError("give_up is for a master that hoards. Add hold=sevens, jokers, both or melds.")
        bot["give_up"], bot["hoard"] = parameters["give_up"], policies.HOARDS.get(parameters["hold"], 0)
        bot["never_holds"], bot["effort"] = parameters["hold"] == "never", parameters["search"]
        if bot["effort"]:
            bot["pauses"] = SEARCHED_STAGES

    def _microseconds(self) -> float:
        return 25 + (search := self._parameters()["search"]) * 200 + 1000 * (search > 0)
