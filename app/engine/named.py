"""For models whose state is simply their named arrays."""

from abc import abstractmethod
from math import prod

import numpy as np

from app.engine.arrays import Arrays
from app.engine.messages import Refusal, _
from app.engine.model import Model, Task
from app.engine.settings import Settings

Shapes = dict[str, tuple[int, ...]]
MAX_WEIGHTS = 500_000


class Named[S: Settings](Model[S]):
    def __init__(self, settings: S, task: Task) -> None:
        super().__init__(settings, task)
        if self.size > MAX_WEIGHTS:
            text = _("This network would have %(count)s weights; the limit is %(limit)s. Use fewer units or less data.")
            raise Refusal(text, count=self.size, limit=MAX_WEIGHTS)

    @property
    @abstractmethod
    def weight_shapes(self) -> Shapes: ...

    @property
    def memory_shapes(self) -> Shapes:
        return {}

    @property
    def size(self) -> int:
        return sum(map(prod, self.weight_shapes.values()))

    def blank(self) -> Arrays:
        return {name: np.zeros(shape) for name, shape in (self.weight_shapes | self.memory_shapes).items()}

    def weights(self, state: Arrays) -> Arrays:
        return {name: state[name].copy() for name in self.weight_shapes}

    def memory(self, state: Arrays) -> Arrays:
        return {name: state[name].copy() for name in self.memory_shapes}

    def write(self, state: Arrays, named: Arrays) -> None:
        for name, array in named.items():
            state[name][...] = array
