"""What can be measured on a network, by name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from app.data.census import Census
from app.data.compression import Compression, compresses
from app.engine.hebbian.linsker import Linsker
from app.engine.layered.model import Layered
from app.engine.messages import _
from app.engine.prototypes.model import Competing
from app.engine.run import Run
from app.lab.analyses.registry import analyse
from app.lab.analyses.report import Asked
from app.lab.network import Network
from app.lab.patterns import memory_of
from app.lab.recipe import weight_arrays

GivenWeights = Mapping[str, list[Any]] | None


@dataclass(frozen=True)
class Measure:
    """`of` gives None, or raises a Refusal, for a network that has no such thing."""

    title: str
    of: Callable[[Network], Any]
    is_share: bool = False
    words: Mapping[str, str] | None = None  # for values that are names


def _metric(title: str, name: str) -> Measure:
    return Measure(title, lambda network: network.metrics.get(name), name.endswith("accuracy"))


def _hidden(count: Callable[[list[int]], int]) -> Callable[[Network], int | None]:
    """None for a model that is not made of layers, or its 0 would meet any goal of few neurons."""

    def of(network: Network) -> int | None:
        settings = dict(network.model.settings)
        sizes = [settings[name] for name in ("hidden", "hidden_units", "centres") if name in settings]
        has_layers = sizes or isinstance(network.model, Layered)
        return count([int(size) for size in np.ravel(sizes) if size]) if has_layers else None

    return of


def _hits(network: Network) -> list[int] | None:
    return Census(network.run, network.data).hits.tolist() if isinstance(network.model, Competing) else None


def _compression(name: str) -> Callable[[Network], Any]:
    return lambda it: getattr(Compression(it.run, it.data), name) if compresses(it.run, it.data) else None


def _centre_surround(network: Network) -> int | None:
    return int(np.count_nonzero(network.model.kinds(network.run))) if isinstance(network.model, Linsker) else None


def _cut_neurons(network: Network) -> int:
    return sum(part.startswith("n") and kind == "cut" for part, kind in network.run.lesions.items())


def _recalled(network: Network) -> float | None:
    return analyse(network, "recall_noise", Asked()).values.get("recalled")


def hand_edits(network: Network, given: GivenWeights = None) -> int:
    """Restart folds early edits into the first weights, so a start that is neither drawn nor `given` counts as one."""
    model = network.recipe.restore_model(network.data.split, network.first_settings)
    drawn = Run(model, network.data.examples, network.recipe.seed).weights
    first = network.timeline.moment(network.timeline.checkpoints[0]).arrays

    def began_with(start: Mapping[str, Any]) -> bool:
        return all(it.shape == first[name].shape and np.allclose(it, first[name]) for name, it in start.items())

    fair_start = began_with(drawn) or began_with(drawn | weight_arrays(dict(given or {}), drawn))
    return (not fair_start) + sum(bool(change.weights) for change in network.timeline.changes[: network.applied])


_STATUSES = {
    "ready": _("Ready"),
    "training": _("Learning"),
    "converged": _("Learned"),
    "stopped": _("Stopped"),
    "diverged": _("Diverged"),
}

MEASURES = {
    "accuracy": _metric(_("Accuracy"), "accuracy"),
    "test_accuracy": _metric(_("Test accuracy"), "test_accuracy"),
    "validation_accuracy": _metric(_("Validation accuracy"), "validation_accuracy"),
    "error": _metric(_("Error"), "error"),
    "test_error": _metric(_("Test error"), "test_error"),
    "validation_error": _metric(_("Validation error"), "validation_error"),
    "epoch": Measure(_("Epoch"), lambda network: network.run.epoch),
    "step": Measure(_("Step"), lambda network: network.run.step),
    "status": Measure(_("Status"), lambda network: network.status, words=_STATUSES),
    "diagnoses": Measure(_("Diagnoses"), lambda network: {found.code for found in network.diagnoses()}),
    "hidden_neurons": Measure(_("Hidden neurons"), _hidden(sum)),
    "hidden_layers": Measure(_("Hidden layers"), _hidden(len)),
    "hand_edits": Measure(_("Edits of weights by hand"), hand_edits),
    "lesions": Measure(_("Parts cut or frozen"), lambda network: len(network.run.lesions)),
    "cut_neurons": Measure(_("Neurons cut"), _cut_neurons),
    "patterns": Measure(_("Stored patterns"), lambda network: len(memory_of(network).held(network.run).patterns)),
    "recalled": Measure(_("Patterns that come back intact"), _recalled, is_share=True),
    "units": Measure(_("Units"), lambda network: None if (hits := _hits(network)) is None else len(hits)),
    "dead_units": Measure(_("Dead units"), lambda network: None if (hits := _hits(network)) is None else hits.count(0)),
    "psnr": Measure("PSNR (dB)", _compression("psnr")),
    "compression_ratio": Measure(_("Compression ratio"), _compression("ratio")),
    "centre_surround": Measure(_("Centre-surround cells"), _centre_surround),
    "model": Measure(_("Model"), lambda network: network.recipe.model),
    "seed": Measure(_("Seed"), lambda network: network.recipe.seed),
}
