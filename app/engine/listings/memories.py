"""Memories, which recall one probe at a time and run to rest."""

from typing import Any

from app.engine.listings.listing import Listing, function, listing_of
from app.engine.memories import boltzmann, hamming
from app.engine.memories.associator import Associator
from app.engine.memories.bam import Bam
from app.engine.memories.hopfield import Hopfield, HopfieldOptions
from app.engine.memories.memory import Memory
from app.engine.memories.recall import MOST_ROUNDS
from app.engine.randomness import Purpose, stream_for
from app.engine.run import Run

_UNIFORM = function(
    "uniform(count)",
    '"""The lab\'s random numbers for this seed (SplitMix64), so that a recall repeats."""',
    "z = np.uint64(stream) + np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)",
    "z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)",
    "z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)",
    "return ((z ^ z >> np.uint64(31)) >> np.uint64(11)) / 2**53",
)


def _in_either_form(model: Memory[Any], functions: list[str], constants: dict[str, Any]) -> Listing:
    """`functions` define `recall(probe)` in ±1."""
    asked, answered = model.lows if model.paired else model.lows[:1] * 2
    signed, binary = "np.array([recall(row) for row in x])", "1.0 * (np.array([recall(row) for row in %s]) > 0)"
    if asked < 0:
        lines = [f"return {signed if answered < 0 else binary % 'x'}"]
    else:
        last = signed.replace("in x", "in 2 * x - 1") if answered < 0 else binary % "2 * x - 1"
        lines = ["if x.min() < 0:  # written as -1 and 1, not as 0 and 1", f"    return {signed}", f"return {last}"]
    return Listing([*functions, function("respond(x)", *lines)], constants)


@listing_of.register(Associator)
def _associator(model: Associator, run: Run) -> Listing:
    rounded = f"np.where(x @ W.T > {(model.value_low + 1) / 2}, 1.0, {model.value_low})"
    outputs = "x @ W.T" if model.settings.output == "linear" else rounded
    return Listing([function("respond(x)", f"return {outputs}")], {"W": model.held(run).weights})


@listing_of.register(Hopfield)
def _hopfield(model: Hopfield, run: Run) -> Listing:
    held, on_tie = model.held(run), "1.0" if model.settings.tie == "fire" else "state"
    decide = function(
        "decide(net, state)",
        f"return np.select([net > slack, net < -slack], [1.0, {model.low}], {on_tie})  # the last, for a net of 0",
    )
    constants: dict[str, Any] = {"slack": held.slack, "W": held.weights}
    update = ["    state = decide(W @ state, state)"]
    if model.settings.update == "asynchronous":
        update = ["    for unit in order:", "        state[unit] = decide(W[unit] @ state, state[unit])"]
        constants["order"] = model.order(held, HopfieldOptions())
    # Only whole layers are seen to cycle. Single units go on to the last round.
    ends = "seen[-1:]" if "order" in constants else "seen"
    recall = function(
        "recall(probe)",
        '"""Units take the sign of their net until the state repeats."""',
        "state, seen = probe.copy(), []" if model.low < 0 else "state, seen = (probe + 1) / 2, []",
        f"while state.tolist() not in {ends} and len(seen) < {MOST_ROUNDS}:",
        "    seen.append(state.tolist())",
        *update,
        "return state" if model.low < 0 else "return 2 * state - 1",
    )
    return _in_either_form(model, [decide, recall], constants)


@listing_of.register(Bam)
def _bam(model: Bam, run: Run) -> Listing:
    decide = function("decide(net, state)", "return np.where(abs(net) <= slack, state, np.sign(net))")
    recall = function(
        "recall(a)",
        '"""The two layers answer each other until neither changes."""',
        "b = np.zeros(len(W))",
        f"for _ in range({MOST_ROUNDS}):",
        "    b = decide(W @ a, b)",
        "    a, before = decide(b @ W, a), a",
        "    if (a == before).all():",
        "        break",
        "return b",
    )
    held = model.held(run)
    return _in_either_form(model, [decide, recall], {"slack": held.slack, "W": held.weights})


@listing_of.register(hamming.Hamming)
def _hamming(model: hamming.Hamming, run: Run) -> Listing:
    recall = function(
        "recall(probe)",
        '"""Each unit counts its matches. They then inhibit each other until those left are equal."""',
        "y = np.maximum(np.round(W @ probe + b, 12), 0)",
        f"for _ in range({hamming.MOST_ROUNDS - 1}):",
        "    if len(set(y[y > 0])) <= 1:",
        "        break",
        "    y = np.maximum(y - inhibition * (y.sum() - y), 0)",
        "return answers[y.argmax()] if y.any() else np.zeros(answers.shape[1])",
    )
    held = model.held(run)
    answers = held.patterns[:, model.sides(model.options_class()).answered]
    constants = {"inhibition": model.inhibition(held), "W": held.weights, "b": held.biases, "answers": answers}
    return _in_either_form(model, [recall], constants)


@listing_of.register(boltzmann.Boltzmann)
def _boltzmann(model: boltzmann.Boltzmann, run: Run) -> Listing:
    answered = model.sides(model.options_class()).answered
    anneal = function(
        "anneal(given, updates, draws)",
        "s = np.where(given == 0, np.where(draws[: len(b)] < 0.5, 1.0, -1.0), given)",
        "for (unit, T), draw in zip(updates, draws[len(b) :]):",
        "    net = W[unit] @ s + b[unit]",
        "    on = draw < (1 + np.tanh(net / T)) / 2 if T else net > 0 or (net == 0 and s[unit] > 0)",
        "    s[unit] = 1 if on else -1",
        "return s",
    )
    recall = function(
        "recall(probe)",
        '"""Hold the known units, cool the others down to 0, and keep the try with the least energy."""',
        "given = np.append(probe, np.zeros(len(b) - len(probe)))",
        "free = np.flatnonzero(given == 0)",
        f"cold = free if (free < {model.width}).any() else range(len(b))  # a whole pattern is let go at T = 0",
        "updates = [(unit, T) for T in temperatures for unit in free]",
        f"updates += [(unit, 0) for unit in cold] * {boltzmann.QUENCHES}",
        f"draws = uniform({boltzmann.TRIES} * (len(b) + len(updates))).reshape({boltzmann.TRIES}, -1)",
        "tries = np.array([anneal(given, updates, own) for own in draws])",
        "energies = -(tries * (tries @ W / 2 + b)).sum(axis=1)",
        f"return tries[energies.argmin(), {answered.start}:{answered.stop}]",
    )
    constants = {"stream": int(stream_for(run.seed, Purpose.SAMPLING, 0)), "temperatures": model.cooling}
    return _in_either_form(model, [_UNIFORM, anneal, recall], constants | run.weights)
