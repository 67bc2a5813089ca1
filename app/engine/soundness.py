"""Whether a moment that came from outside is one that a model can go on from. Kernels check nothing themselves."""

from collections.abc import Iterator, Mapping
from functools import singledispatch
from typing import Any

import numpy as np

from app.engine.arrays import Arrays, Floats
from app.engine.layered.model import Layered
from app.engine.layered.second_order import GREATEST_DAMPING, LEAST_DAMPING
from app.engine.loop import WEIGHT_CEILING
from app.engine.memories.lesions import LESION_ARRAYS, places
from app.engine.memories.memory import MAX_PATTERNS, Memory
from app.engine.messages import Refusal, _
from app.engine.model import Lesions, Model
from app.engine.prototypes.art import Art
from app.engine.prototypes.model import NO_UNIT, Competing
from app.engine.prototypes.resonance import CHOSEN, RIVALS
from app.engine.radial.pnn import Pnn
from app.engine.run import Examples, Moment

Verdicts = Iterator[tuple[str, Any]]  # an array's name, and what must be true of it

_COUNT = (0.0, 2.0**62)
# By array, whichever model has it. Others may reach as far as a sum of weights does.
_RANGES = {
    **dict.fromkeys(("updates", "passes", "wins", "refused", "tallies"), _COUNT),
    **dict.fromkeys(("shares", "chances", "actions", "reward", "stored"), (0.0, 1.0 + 1e-9)),
    **dict.fromkeys(("change", "smoothed", "mean"), (-np.inf, np.inf)),
    "mean_square": (0.0, np.inf),
    "outcome": (NO_UNIT, _COUNT[1]),
}
_USUAL_RANGE = (-1e110, 1e110)


def require(field: str, holds: Any) -> None:
    if not np.all(holds):
        raise Refusal(_("%(field)s does not fit the rest of this network."), field=field[:100])


@singledispatch
def _optional_shapes(model: Model[Any]) -> dict[str, tuple[int, ...]]:
    return {}


@_optional_shapes.register(Layered)
def _by_weight_shapes(model: Layered[Any]) -> dict[str, tuple[int, ...]]:
    return dict.fromkeys(model.by_weight(model.blank()), (model.size,))


@singledispatch
def _invariants(model: Model[Any], arrays: Arrays, first: Arrays, lesions: Lesions) -> Verdicts:
    """What a model relies on beyond shapes and ranges. `first` has the arrays of a new run."""
    yield from ()


@_invariants.register(Layered)
def _layered(model: Layered[Any], arrays: Arrays, first: Arrays, lesions: Lesions) -> Verdicts:
    damping = arrays.get("damping", np.zeros(0))
    yield "damping", (damping == 0) | ((damping >= LEAST_DAMPING) & (damping <= GREATEST_DAMPING))


@_invariants.register(Memory)
def _memory(model: Memory[Any], arrays: Arrays, first: Arrays, lesions: Lesions) -> Verdicts:
    if "patterns" in arrays:
        patterns = arrays["patterns"]
        yield "patterns", len(patterns) <= 2 * MAX_PATTERNS
        if model.binary:
            yield "patterns", np.abs(patterns) == 1
        else:
            model.check_inputs(patterns[:, model.input_units])
            model.check_targets(patterns[:, model.target_units])
        yield from ((name, len(arrays[name]) == len(patterns)) for name in model.weights(first) if not len(first[name]))
    marked = {"W": np.zeros(arrays["W"].shape)} | dict.fromkeys(LESION_ARRAYS, np.zeros(0))
    model.injure(marked, {}, lesions)
    yield from ((name, np.array_equal(arrays[name], marked[name])) for name in ("cut_at", "frozen_at"))
    yield "cut_weights", len(arrays["cut_weights"]) == len(places(marked, "cut_at"))


@_invariants.register(Competing)
def _competing(model: Competing[Any], arrays: Arrays, first: Arrays, lesions: Lesions) -> Verdicts:
    yield "W", len(arrays["W"]) <= model.units


@_invariants.register(Art)
def _art(model: Art, arrays: Arrays, first: Arrays, lesions: Lesions) -> Verdicts:
    count, outcome = len(arrays["templates"]), arrays["outcome"]
    yield "templates", count <= model.units
    yield "bottom_up", len(arrays.get("bottom_up", arrays["templates"])) == count
    yield "outcome", not np.any(outcome % 1) and outcome[CHOSEN] < max(count, 1) and 0 <= outcome[RIVALS] <= count


@_invariants.register(Pnn)
def _pnn(model: Pnn, arrays: Arrays, first: Arrays, lesions: Lesions) -> Verdicts:
    yield "stored", np.isin(arrays["stored"], (0, 1))
    yield from ((name, arrays[name] == first[name]) for name in ("classes", "codes"))


def first_arrays(model: Model[Any], examples: Examples, seed: int) -> Arrays:
    """Those of a new run. One that begins with no rows gains them as the run goes on."""
    state, training = model.blank(), examples.parts["training"]
    model.write(state, model.first_state(seed, examples.inputs[training], examples.targets[training]))
    return model.weights(state) | model.memory(state)


def check_shapes(model: Model[Any], shapes: Mapping[str, tuple[int, ...]], first: Arrays, field: str) -> None:
    known = {name: array.shape for name, array in first.items()} | _optional_shapes(model)
    for name in first.keys() - shapes.keys():
        raise Refusal(_("%(field)s is required."), field=f"{field}.{name}")
    for name, shape in shapes.items():
        require(f"{field}.{name}", name in known)
        wanted = (known[name][0] or shape[0], *known[name][1:])
        if shape != wanted:
            given, needed = ("×".join(map(str, it)) for it in (shape, wanted))
            text = _("%(field)s is %(given)s, but this network's is %(wanted)s.")
            raise Refusal(text, field=f"{field}.{name}", given=given, wanted=needed)


def within(values: Floats, low: float, high: float) -> bool:
    return bool(np.all((values >= low) & (values <= high)))


def check_moment(model: Model[Any], moment: Moment, first: Arrays, field: str) -> None:
    """For finite arrays whose shapes have been checked."""
    state = model.blank()
    ranges = _RANGES | dict.fromkeys(model.weights(state), (-WEIGHT_CEILING, WEIGHT_CEILING))
    for name, array in moment.arrays.items():
        require(f"{field}.{name}", within(array, *ranges.get(name, _USUAL_RANGE)))
    model.injure(state, {}, moment.lesions)
    for name, holds in _invariants(model, moment.arrays, first, moment.lesions):
        require(f"{field}.{name}", holds)
