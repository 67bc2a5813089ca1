"""Every model, in the order of the course."""

from typing import Any

from app.engine.hebbian.hebb import Hebb
from app.engine.hebbian.linsker import Linsker
from app.engine.hebbian.oja import Oja
from app.engine.layered.adaline import Adaline
from app.engine.layered.madaline import Madaline
from app.engine.layered.mcculloch_pitts import McCullochPitts
from app.engine.layered.mlp import Mlp
from app.engine.layered.perceptron import Perceptron
from app.engine.memories.associator import Associator
from app.engine.memories.bam import Bam
from app.engine.memories.boltzmann import Boltzmann
from app.engine.memories.hamming import Hamming
from app.engine.memories.hopfield import Hopfield
from app.engine.messages import Refusal, _
from app.engine.model import Model
from app.engine.prototypes.adaptive import AdaptiveKohonen
from app.engine.prototypes.art import Art
from app.engine.prototypes.competitive import Competitive
from app.engine.prototypes.counterprop import Counterprop
from app.engine.prototypes.kohonen import Kohonen
from app.engine.prototypes.lvq import Lvq
from app.engine.radial.pnn import Pnn
from app.engine.radial.rbf import Rbf
from app.engine.reinforcement.model import Reinforcement

MODELS: dict[str, type[Model[Any]]] = {
    model.name: model
    for model in (
        McCullochPitts,
        Perceptron,
        Adaline,
        Madaline,
        Mlp,
        Rbf,
        Pnn,
        Hamming,
        Associator,
        Bam,
        Hopfield,
        Boltzmann,
        Competitive,
        AdaptiveKohonen,
        Kohonen,
        Lvq,
        Counterprop,
        Art,
        Hebb,
        Oja,
        Linsker,
        Reinforcement,
    )
}


def model_named(name: str) -> type[Model[Any]]:
    if name not in MODELS:
        raise Refusal(_("There is no model %(name)s. Choose from %(names)s."), name=name, names=", ".join(MODELS))
    return MODELS[name]
