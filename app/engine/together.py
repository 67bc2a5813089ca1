"""Training many runs in one call."""

from collections import defaultdict
from collections.abc import Sequence

from app.engine.curve import MAX_EPOCH
from app.engine.lanes import SEEDS
from app.engine.layered.flock import Flight, can_flock, fewest_worth_flocking
from app.engine.run import NEVER, NO_RULES, Outcome, Run
from app.engine.stopping import StopRules


def advance_together(runs: Sequence[Run], until_epoch: int = MAX_EPOCH, rules: StopRules = NO_RULES) -> list[Outcome]:
    """What `Run.advance` does to each of these runs, to the bit.

    Runs that share one model and one `Examples` are trained side by side, where that is possible and quicker.
    """
    outcomes: dict[Run, Outcome] = {}
    alike = defaultdict(list)
    for run in runs:
        alike[run.model, run.examples].append(run)
    for group in alike.values():
        plan = group[0].plan(NEVER, until_epoch, rules)
        able = [run for run in group if run.epoch < plan.until_epoch and can_flock(run)]
        if able and min(len(able), SEEDS) >= (fewest := fewest_worth_flocking(able[0])):
            outcomes |= {run: run.outcome(ending, rules) for run, ending in Flight(able[0]).train(able, plan, fewest)}
    return [outcomes[run] if run in outcomes else run.advance(NEVER, until_epoch, rules) for run in runs]
