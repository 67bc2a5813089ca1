"""Training many runs in one call."""

from collections.abc import Sequence

from app.engine.curve import MAX_EPOCH
from app.engine.run import NO_RULES, Outcome, Run
from app.engine.stopping import StopRules


def advance_together(runs: Sequence[Run], until_epoch: int = MAX_EPOCH, rules: StopRules = NO_RULES) -> list[Outcome]:
    """What `Run.advance` does to each of these runs, to the bit."""
    return [run.advance(until_epoch=until_epoch, rules=rules) for run in runs]
