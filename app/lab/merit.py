"""Figures of merit: how well a network answers, and how well that survives noise and damage. All are seeded."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from app.engine.arrays import Arrays, Floats, Integers
from app.lab.network import Network

LEVELS = 11
_WORK = 2e8  # weights times rows in one curve
_MOST_ROWS, _FEWEST_ROWS, _MOST_TRIALS, _FEWEST_TRIALS = 500, 20, 20, 3
_NOISY_ROWS = 1000  # few rows are tried more often, up to about this many in all


class Merit:
    """Scores are the share of rows right where there are classes, else the root mean square error in the data's units.

    They are taken on the test rows if there are any, else on the training rows.
    """

    def __init__(self, network: Network) -> None:
        self._run, self._data, self._model = network.run, network.data, network.model
        parts = network.data.examples.parts
        self.part = "test" if "test" in parts else "training"
        span, size = parts[self.part], max(network.model.size, 200)
        self.total = span.stop - span.start
        room = int(_WORK / (LEVELS * size))
        count = min(self.total, _MOST_ROWS, max(room // _FEWEST_TRIALS, _FEWEST_ROWS))
        self.rows: Integers = span.start + np.sort(self._random(0).choice(self.total, count, replace=False))
        # Choosing the links to remove costs about as much as answering a hundred rows.
        self.trials = min(max(min(room // (count + 100), 4000 // count), _FEWEST_TRIALS), _MOST_TRIALS)
        self.noise_trials = max(min(_NOISY_ROWS, room, 20_000 // network.model.task.inputs) // count, _FEWEST_TRIALS)

    def _random(self, purpose: int) -> np.random.Generator:
        return np.random.default_rng([self._run.seed, purpose])

    def _scores(self, answers: Floats) -> float:
        """For the rows' answers, any number of times over."""
        data, targets = self._data, self._data.split.targets
        wanted = np.tile(targets.values[self.rows], (len(answers) // len(self.rows), 1))
        if targets.are_classes:
            return float((data.rounded(answers) == wanted).all(axis=1).mean())
        return float(np.sqrt(np.mean((data.decode(answers) - wanted) ** 2)))

    @cached_property
    def _inputs(self) -> Floats:
        return self._data.examples.inputs[self.rows]

    @property
    def score(self) -> float:
        return self._scores(self._run.respond(self._inputs))

    def against_noise(self) -> tuple[Floats, Floats]:
        """Gaussian noise on every input, from none up to that input's own deviation over the training rows."""
        split, levels = self._data.split, np.linspace(0, 1, LEVELS)
        rows = np.tile(split.inputs[self.rows], (self.noise_trials, 1))
        noise = self._random(1).standard_normal(rows.shape) * split.inputs[: split.training].std(axis=0)
        return levels, np.array(
            [self._scores(self._run.respond(self._data.encode(rows + it * noise))) for it in levels]
        )

    @cached_property
    def _links(self) -> Arrays:
        return {name: array for name, array in self._run.weights.items() if name[0] == "W" and array.ndim == 2}

    def against_lost_links(self) -> tuple[Floats, Floats] | None:
        """Biases are not links, and stay."""
        return self._against_loss(2, self._links, lambda array: array.shape)

    def against_lost_neurons(self) -> tuple[Floats, Floats] | None:
        """Hidden neurons, if there are any. Losing one is losing the links that leave it."""
        return self._against_loss(3, dict(list(self._links.items())[1:]), lambda array: (1, array.shape[1]))

    def _against_loss(
        self, purpose: int, arrays: Arrays, parts_of: Callable[[Floats], tuple[int, ...]]
    ) -> tuple[Floats, Floats] | None:
        """Each trial removes the parts in a random order of its own."""
        shapes = [parts_of(array) for array in arrays.values()]
        ends = np.cumsum([0, *map(np.prod, shapes)])
        if not (total := int(ends[-1])):
            return None
        counts, random = np.unique(np.linspace(0, total, LEVELS).round()), self._random(purpose)
        twin = self._run.copy()
        machine, answers = (
            twin.new_machine(),
            np.empty((len(counts), self.trials, len(self.rows), self._model.task.outputs)),
        )
        for trial in range(self.trials):
            turns = [
                it.reshape(shape)
                for it, shape in zip(np.split(random.permutation(total), ends[1:-1]), shapes, strict=True)
            ]
            for level, count in enumerate(counts):
                left = {
                    name: array * (turn >= count) for (name, array), turn in zip(arrays.items(), turns, strict=True)
                }
                self._model.write(twin.state, left)
                answers[level, trial] = self._model.respond(machine, self._inputs)
        return counts / total, np.array([self._scores(np.concatenate(level)) for level in answers])
