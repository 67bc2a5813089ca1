"""The Kohonen map beside MiniSom: same rows, first weights, Gaussian neighbourhood and decay, on one core."""

import numpy as np
from minisom import MiniSom

from app.lab import notebook
from benchmarks.peers import ROUND_SECONDS, ROUNDS, epochs_that_take, seconds_for

ROWS, RATE, RADIUS, DECAY_EPOCHS = 1000, 0.5, 3.0, 1000


class Peer:
    def __init__(self, side, inputs):
        self.rows = np.random.default_rng(0).random((ROWS, inputs))
        self.map, self.step = MiniSom(side, side, inputs, RADIUS, RATE, random_seed=1), 0

    def train(self, epochs):
        """The loop of MiniSom's `train`, which cannot itself go on from where it stopped."""
        for _epoch in range(epochs):
            for row in self.rows:
                self.map.update(row, self.map.winner(row), self.step, DECAY_EPOCHS * ROWS)
                self.step += 1

    def weights(self):
        return self.map.get_weights().reshape(-1, self.rows.shape[1])


class Ours:
    """Through the product's Python interface. Unlike the peer, it also measures its error after each epoch."""

    def __init__(self, side, peer):
        decay = {"decay": "inverse", "decay_epochs": DECAY_EPOCHS, "decay_each": "row"}
        self.network = notebook.create(
            model="kohonen",
            dataset={"inputs": peer.rows.tolist()},
            settings={"grid": [side, side], "radius": RADIUS, "learning_rate": RATE, "shuffle": False, **decay},
            weights={"W": peer.weights().tolist()},
        )

    def train(self, epochs):
        notebook.step(self.network, unit="epoch", count=epochs)


def kohonen(effort):
    print("Millions of rows a second.\n\n| Map | Soma Lab | MiniSom | Times as fast |\n" + "| --- " * 4 + "|")
    for side, inputs in ((10, 4), (20, 64)):
        peer = Peer(side, inputs)
        ours = Ours(side, peer)
        for contender in (ours, peer):
            contender.train(1)
        np.testing.assert_allclose(ours.network.run.weights["W"], peer.weights(), atol=1e-9)
        entries = [(it, epochs_that_take(ROUND_SECONDS * effort, it)) for it in (ours, peer)]
        rounds = [[epochs * ROWS / seconds_for(it, epochs) / 1e6 for it, epochs in entries] for _ in range(ROUNDS)]
        own, other = np.max(rounds, axis=0)
        print(f"| {side}x{side}, {inputs} inputs | {own:.3g} | {other:.3g} | {own / other:.1f}x |", flush=True)
