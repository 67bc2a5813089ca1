"""A split set, scaled for one network: the bridge between the data's units and the engine."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from app.data.derived import with_derived
from app.data.scaling import Scaler, fit_inputs, fit_targets
from app.data.split import Split
from app.engine.arrays import Flags, Floats
from app.engine.model import Model
from app.engine.run import Examples


@dataclass(frozen=True, eq=False)
class Prepared:
    split: Split
    input_scaler: Scaler
    target_scaler: Scaler
    in_levels: bool

    @classmethod
    def fitted(cls, split: Split, model: Model[Any]) -> Self:
        method, training = model.settings.scaling, np.arange(split.training)
        targets = fit_targets(method, split.targets.take(training), model.output_range, model.answers_in_levels)
        features = split.features[training]
        inputs = fit_inputs(model.input_scaling(features), features, pixels=split.dataset.picture is not None)
        return cls(split, inputs, targets, model.answers_in_levels)

    @cached_property
    def examples(self) -> Examples:
        split = self.split
        inputs, targets = (
            self.input_scaler.apply(split.features),
            self.target_scaler.apply(split.targets.values),
        )
        if self.in_levels:
            targets = np.round(targets)  # exactly the levels, or every answer would count as a mistake
        score = self._accuracies if split.supervised and split.targets.are_classes else None
        return Examples(inputs, targets, split.validation, split.tests, score)

    def encode(self, inputs: Floats) -> Floats:
        """Rows in the data's units, as the network takes them."""
        return self.input_scaler.apply(with_derived(inputs, self.split.choice.derived))

    def decode(self, answers: Floats) -> Floats:
        """The network's outputs in the data's units."""
        return self.target_scaler.undo(answers) if self.split.supervised else answers

    def rounded(self, answers: Floats) -> Floats:
        return self.split.targets.rounded(self.decode(answers), self.in_levels)

    def right(self, answers: Floats) -> Flags:
        """Given the network's outputs for every row: which rows it classifies rightly."""
        return np.asarray((self.rounded(answers) == self.split.targets.values).all(axis=1))

    def _accuracies(self, answers: Floats) -> dict[str, float]:
        right = self.right(answers)
        return {
            metric_name(part, "accuracy"): int(right[span].sum()) / (span.stop - span.start)
            for part, span in self.examples.parts.items()
        }


def metric_name(part: str, metric: str) -> str:
    return metric if part == "training" else f"{part}_{metric}"
