"""The explorers, by the name in their address."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from app.engine.layered.mlp import Mlp
from app.engine.messages import _
from app.engine.settings import Strict
from app.lab.analyses.report import Report
from app.lab.explorers.activations import ActivationKnobs, explore_activation
from app.lab.explorers.neuron import NeuronKnobs, explore_neuron

if TYPE_CHECKING:
    from app.lab.service import Lab


@dataclass(frozen=True)
class Explorer:
    title: str
    knobs: type[Strict]  # choices, and numbers with both limits
    work: Callable[[Any], Report]


EXPLORERS = {
    "activations": Explorer(_("Activation functions"), ActivationKnobs, explore_activation),
    "neuron": Explorer(_("The biological neuron"), NeuronKnobs, explore_neuron),
}


async def explore(lab: Lab, name: str, knobs: Strict) -> Report:
    await lab.warmup.ready(Mlp.name)
    return await lab.threads.answer(partial(EXPLORERS[name].work, knobs))
