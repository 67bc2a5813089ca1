"""What a reader must know to check a network's numbers against their own."""

from app.engine.messages import _
from app.lab.network import Network
from app.lab.parts import column_beside, shown_sign

_MEANINGS_OF_ERROR = {
    _("The error is the loss, summed over the outputs and averaged over the rows."): ("mlp", "adaline", "rbf"),
    _("The error is the mean number of wrong outputs in a row."): ("perceptron", "mcculloch_pitts", "madaline"),
    _("The error is the share of rows that get the wrong answer."): ("lvq", "hamming", "pnn"),
    _("The error is the mean squared error of the outputs."): ("associator", "counterprop"),
    _("The error is the share of units whose net does not hold the pattern."): ("hopfield", "bam"),
    _("The error is the mean squared distance from a row to its winner."): ("kohonen", "adaptive_kohonen"),
    _("The error is the mean of 1 − cosine, or of the squared distance, from a row to its winner."): ("competitive",),
    _("The error is the mean of 1 − match between a row and its winner."): ("art",),
    _("The error is the mean of ‖x − Σ y w‖², which is what the outputs fail to rebuild."): ("oja",),
    _("The error counts wrong outputs for classes, is ½ Σ (t − y)² for quantities, and else is ‖x − Σ y w‖²."): (
        "hebb",
    ),
    _("The error is the divergence G up to 14 units; with more, −Σ ln P of a unit given the others."): ("boltzmann",),
    _("The error is the weights’ distance from their limits."): ("linsker",),
    _("The error is the chance of deserving a penalty."): ("reinforcement",),
}
ERRORS = {model: meaning for meaning, models in _MEANINGS_OF_ERROR.items() for model in models}
_TEXTBOOKS = {
    "notes": _("As in the course notes, a squared loss is e², so its updates carry a factor of 2."),
    "hagan": _("As in Hagan, a squared loss is e², so its updates carry a factor of 2."),
}


def conventions(network: Network) -> list[str]:
    """Texts that are marked for translation."""
    weights, data = network.run.weights, network.data
    biases = [it for name in weights if (it := column_beside(weights, name)) and it.startswith("b")]
    as_threshold = any(shown_sign(network, name) < 0 for name in biases)
    holding = {
        _("A step presents one row. An epoch is one pass through the training rows."): True,
        _("A table of weights has a row for each receiving neuron."): True,
        _("A neuron’s net input is net = Σ w x + b."): biases and not as_threshold,
        _("A neuron’s net input is net = Σ w x − θ."): as_threshold,
        ERRORS[network.model.name]: True,
        _("It is measured after the epoch, with the weights then in force."): True,
        _("The weights act on scaled values, (value − offset) / unit, and the error is in those terms."): not (
            data.input_scaler.is_identity and data.target_scaler.is_identity
        ),
        _("Accuracy is the share of rows whose class is right."): "accuracy" in network.metrics,
        _("A relative error is 100 |d − y| / |d|. Its variance divides by n − 1."): data.split.supervised
        and not data.split.targets.are_classes,
        _TEXTBOOKS.get(network.recipe.preset or "", ""): getattr(network.model.settings, "loss", "") == "squared",
        _("Random choices follow from the seed, so the same set-up gives the same run."): True,
    }
    return [text for text, holds in holding.items() if text and holds]
