"""Play moves out to the end of the round, all against the same cards."""

from rummy.hula import engine
from rummy.hula import state as names
from rummy.hula.master.choosing import intend
from rummy.hula.master.mind import DRAW, PLAY_ON, STOP, TAKE
from rummy.hula.scoring import settle
from rummy.kernel.compiling import Record, compiled, record
from rummy.kernel.linking import call

DECLARE = -1  # a kind of move that the network is not asked about
TRIAL_MOVE = record("kind", "holds", intent=names.INTENT)  # `holds`: the mover then waits for a hula


@compiled
def copy_move(mind: Record, number: int, copy: Record) -> None:
    """The mind is needed again while a move is played out."""
    copy.kind = mind.moves[number].kind
    intend(mind, mind.moves[number], copy.intent)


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
        engine.take(trial)
    elif move.kind == DRAW:
        engine.draw(trial)
    elif move.kind == STOP:
        view.stage, trial.answer = names.STOPPING, 1
    elif move.kind == DECLARE:
        view.stage, trial.answer = names.DECLARING if view.stage < names.SEVENS_DRAWN else names.SEVENS_DRAWN, 1
    elif move.kind != PLAY_ON:
        engine.pass_claim(view)
    call(trial.engine, trial)
    settle(trial)
