"""Play moves out to the end of the round, all against the same cards."""

from rummy.hula.engine import actions
from rummy.hula.engine import state as names
from rummy.hula.engine.scoring import settle
from rummy.hula.master.buffers import DRAW, PLAY_ON, STOP, TAKE
from rummy.hula.master.policy import intend
from rummy.kernel.compiling import Record, compiled, record
from rummy.kernel.linking import call

DECLARE = -1  # a kind of move that the network is not asked about
TRIAL_MOVE = record("kind", "holds", intent=names.INTENT)  # `holds`: the mover then waits for a hula


@compiled
def copy_move(buffers: Record, number: int, copy: Record) -> None:
    """Copy a move out of the buffers, which are overwritten while it is played out."""
    copy.kind = buffers.moves[number].kind
    intend(buffers, buffers.moves[number], copy.intent)


@compiled
def play_out(trial: Record, world: Record, move: Record) -> None:
    """Make this move in a copy of the world, let the trial's bots play on, and settle."""
    trial.public, trial.chance, view = world.public, world.chance, trial.public
    for seat in range(view.rules.players):
        trial.hands[seat], trial.players[seat] = world.hands[seat], world.players[seat]
        trial.bots[world.players[seat]].intent.hand = trial.bots[world.players[seat]].intent.left = 0
    for place in range(view.stock_size):
        trial.deck[place] = world.deck[place]
    if move.kind == PLAY_ON or move.kind == TAKE:
        trial.bots[trial.players[view.seat]].intent = move.intent
    if move.kind == TAKE:
        actions.take(trial)
    elif move.kind == DRAW:
        actions.draw(trial)
    elif move.kind == STOP:
        view.stage, trial.answer = names.STOPPING, 1
    elif move.kind == DECLARE:
        view.stage, trial.answer = names.DECLARING if view.stage < names.SEVENS_DRAWN else names.SEVENS_DRAWN, 1
    elif move.kind != PLAY_ON:
        actions.pass_claim(view)
    call(trial.engine, trial)
    settle(trial)
