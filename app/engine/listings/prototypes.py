"""Models whose units compete for a row."""

from typing import Any

import numpy as np

from app.engine.listings.layers import SQUARED_DISTANCES
from app.engine.listings.listing import Listing, function, listing_of
from app.engine.prototypes.art import Art
from app.engine.prototypes.kohonen import Kohonen
from app.engine.prototypes.model import NO_UNIT, Competing, Prototypes
from app.engine.prototypes.resonance import SLACK
from app.engine.run import Run


def _with_outputs(model: Competing[Any], run: Run, functions: list[str], constants: dict[str, Any]) -> Listing:
    units = np.arange(max(len(model.prototypes(run.state)), 1))
    outputs = model.unit_outputs(run.new_machine(), units)
    if np.array_equal(outputs, np.eye(len(units))):
        told, line = "1 for the winner and 0 for the rest.", f"1.0 * (winners(x)[:, None] == np.arange({len(units)}))"
    else:
        told = "The winner's row and column on the grid." if isinstance(model, Kohonen) else "The winner's answer."
        line = "answers[winners(x)]"
        constants = constants | {"answers": outputs}
    return Listing([*functions, function("respond(x)", f'"""{told}"""', f"return {line}")], constants)


@listing_of.register(Prototypes)
def _prototypes(model: Prototypes[Any], run: Run) -> Listing:
    weights = model.prototypes(run.state)
    if not len(weights):
        nobody = function("winners(x)", f"return np.full(len(x), {NO_UNIT})  # there is no unit yet")
        return _with_outputs(model, run, [nobody], {})
    lengths = ["lengths = np.linalg.norm(x, axis=1, keepdims=True)", "x = x / np.where(lengths > 0, lengths, 1)"]
    rule = "(x @ W.T).argmax(axis=1)" if model.by_net else "squared_distances(x, W).argmin(axis=1)"
    winners = function("winners(x)", *lengths * model.normalises, f"return {rule}")
    return _with_outputs(model, run, [winners] if model.by_net else [SQUARED_DISTANCES, winners], {"W": weights})


@listing_of.register(Art)
def _art(model: Art, run: Run) -> Listing:
    search = function(
        "category(row)",
        f'"""Of those that match well enough, the one with the largest net; {NO_UNIT} if none does."""',
        "row = np.append(row.clip(0, 1), 1 - row.clip(0, 1))  # with its complement" if model.fuzzy else None,
        "shared = np.minimum(row, templates).sum(axis=1)",
        "nets = shared / (choice + abs(templates.sum(axis=1)))" if model.fuzzy else "nets = bottom_up @ row",
        f"matching = np.flatnonzero(shared / row.sum() >= vigilance - {SLACK})",
        f"return next((j for j in matching if nets[j] >= nets[matching].max() - {SLACK}), {NO_UNIT})",
    )
    winners = function("winners(x)", "return np.array([category(row) for row in x])")
    settings = model.settings.model_dump(include={"vigilance", "choice"} if model.fuzzy else {"vigilance"})
    return _with_outputs(model, run, [search, winners], settings | run.weights)
