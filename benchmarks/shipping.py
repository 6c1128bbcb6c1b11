"""Make a trained network the one that ``master`` ships with."""

import json

from rummy.game.networks import Network, current_names, shipped_folder


def ship(network: Network) -> None:
    """Save it in data/master, as its family's newest. Released networks stay there, since stored runs name them."""
    network.save(shipped_folder())
    names = current_names() | {network.family: network.name}
    (shipped_folder() / "current.json").write_text(json.dumps(names, indent=2) + "\n", encoding="utf-8")
