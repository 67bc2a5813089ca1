"""What is odd about a network's data, whatever the model."""

from weakref import WeakKeyDictionary

import numpy as np

from app.data.built_in import BUILT_IN
from app.data.split import Split
from app.engine.diagnosis import Diagnosis
from app.engine.messages import Message, _

_LEAST_ROWS = 3  # a worked example may have just one or two
_MOST_NAMES = 5
_known: WeakKeyDictionary[Split, list[Diagnosis]] = WeakKeyDictionary()


def _constant_inputs(split: Split) -> list[Diagnosis]:
    features = split.features[: split.training]
    columns = np.flatnonzero(np.ptp(features, axis=0) == 0).tolist()
    if not columns or split.dataset.picture:  # pictures have blank margins
        return []
    names = split.feature_names[columns[0]]
    if len(columns) == 1:
        text = _("The input %(name)s is %(value)s in every training row, so nothing can be learned from it.")
        return [Diagnosis("constant_input", Message(text, {"name": names, "value": float(features[0, columns[0]])}))]
    for column in columns[1:_MOST_NAMES]:
        names = Message("%(names)s, %(name)s", {"names": names, "name": split.feature_names[column]})
    if len(columns) > _MOST_NAMES:
        names = Message(_("%(names)s and %(count)s more"), {"names": names, "count": len(columns) - _MOST_NAMES})
    text = _("The inputs %(names)s are the same in every training row, so nothing can be learned from them.")
    return [Diagnosis("constant_input", Message(text, {"names": names}))]


def _constant_target(split: Split) -> list[Diagnosis]:
    targets = split.targets.values[: split.training]
    if not split.supervised or np.ptp(targets, axis=0).any() or split.choice.name in BUILT_IN:
        return []
    text = _("Every training row has the same target, so the network can only learn to give that one answer.")
    return [Diagnosis("constant_target", Message(text))]


def data_notes(split: Split) -> list[Diagnosis]:
    if split not in _known:
        _known[split] = _constant_inputs(split) + _constant_target(split) if split.training >= _LEAST_ROWS else []
    return _known[split]
