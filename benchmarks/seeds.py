"""Many seeds of one small MLP: Soma Lab's lanes beside JAX's `vmap`, on one core."""

import jax
import jax.numpy as jnp
import numpy as np

from app.engine.run import Run
from app.engine.together import advance_together
from benchmarks.contenders import Jax, SomaLab
from benchmarks.peers import EPOCHS_BEFORE, ROUND_SECONDS, best_speeds
from benchmarks.work import Work

OUR_SEEDS = 64
JAX_SEEDS = (32, 128, 1024)


class Together:
    def __init__(self, work, count):
        first = SomaLab(work).network.run
        self.runs = [Run(first.model, first.examples, seed) for seed in range(count)]
        self.count = count

    def train(self, epochs):
        advance_together(self.runs, self.runs[0].epoch + epochs)


class MappedJax(Jax):
    def __init__(self, work, runs, unroll):
        super().__init__(work, unroll)
        stacked = {name: jnp.array([run.weights[name].T for run in runs]) for name in runs[0].weights}
        self.layers = [(stacked[f"W{number}"], stacked[f"b{number}"]) for number in range(1, len(work.sizes))]
        self._train = jax.jit(jax.vmap(self._train, (0, None, None)))
        self.count = len(runs)

    def outputs(self):
        return jax.vmap(self._forward, (0, None))(self.layers, self.work.inputs)


def mapped_jax(work, count, unroll):
    """Checked to do the same work."""
    ours = Together(work, count)
    peer = MappedJax(work, ours.runs, unroll)
    for contender in (ours, peer):
        contender.train(2)
    np.testing.assert_allclose(peer.outputs(), [run.respond(work.inputs) for run in ours.runs], atol=1e-6)
    return peer


def seeds(effort):
    print("Millions of rows a second, over all seeds. Target: twice JAX.\n")
    print("| Work | Soma Lab | JAX | Ratio |\n| --- | --- | --- | --- |")
    for work in (Work((2, 2, 1)), Work((2, 8, 8, 1)), Work((4, 15, 3))):
        peers = [("JAX", mapped_jax(work, count, unroll)) for count in JAX_SEEDS for unroll in (1, 4)]
        together = Together(work, OUR_SEEDS)
        together.train(round(EPOCHS_BEFORE * effort))
        ours, theirs = best_speeds([("ours", together), *peers], ROUND_SECONDS * effort).values()
        print(f"| {work} | {ours:.3g} | {theirs:.3g} | {ours / theirs:.2f}x |", flush=True)
