"""The MLP beside FANN, JAX and scikit-learn: same network, rows and first weights, one core, compiling left out."""

import time

import numpy as np

from benchmarks.contenders import Fann, Jax, ScikitLearn, SomaLab
from benchmarks.work import ROWS, Work

ROUNDS, ROUND_SECONDS = 5, 0.3
# The peers keep no error curve. Ours takes an error pass after each early epoch, but after one in 32 from here on.
EPOCHS_BEFORE = 16_000
PEERS = ("FANN", "JAX", "scikit-learn")


def seconds_for(contender, epochs):
    began = time.perf_counter()
    contender.train(epochs)
    return time.perf_counter() - began


def epochs_that_take(seconds, contender):
    epochs = 1
    while (taken := seconds_for(contender, epochs)) < seconds / 4:
        epochs *= 2
    return max(1, round(epochs * seconds / taken))


def check_same_work(peer, work):
    ours = SomaLab(work, peer.loss)
    for contender in (ours, peer):
        contender.train(2)
    np.testing.assert_allclose(peer.outputs(), ours.outputs(), atol=1e-6, err_msg=f"{type(peer).__name__} on {work}")


def best_speeds(contenders, seconds):
    """Millions of rows a second: each name's best round, in its best variant. Rounds take turns, to share any noise."""
    entries = [(name, it, epochs_that_take(seconds, it)) for name, it in contenders]
    best = {}
    for name, contender, epochs in entries * ROUNDS:
        rows = epochs * ROWS * getattr(contender, "count", 1)
        best[name] = max(best.get(name, 0), rows / seconds_for(contender, epochs) / 1e6)
    return best


def speeds(work, effort):
    peers = [("JAX", Jax(work, unroll)) for unroll in (1, 4)] + [("scikit-learn", ScikitLearn(work))]
    peers += [("FANN", Fann(work))] if work.batch_size == 1 else []
    for _name, peer in peers:
        check_same_work(peer, work)
    ours = SomaLab(work)
    ours.train(round(EPOCHS_BEFORE * effort))
    return best_speeds([("ours", ours), *peers], ROUND_SECONDS * effort)


def compare(works, effort):
    print("Millions of rows a second, and in brackets how many times as fast Soma Lab is.\n")
    print(f"| Work | Soma Lab | {' | '.join(PEERS)} | Against the fastest |\n" + "| --- " * (len(PEERS) + 3) + "|")
    for work in works:
        found = speeds(work, effort)
        ours = found.pop("ours")
        cells = [f"{found[name]:.3g} ({ours / found[name]:.3g}x)" if name in found else "" for name in PEERS]
        print(f"| {work} | {ours:.3g} | {' | '.join(cells)} | {ours / max(found.values()):.2f}x |", flush=True)


def online(effort):
    compare([Work((2, 2, 1)), Work((2, 8, 8, 1)), Work((4, 15, 3)), Work((64, 32, 10))], effort)


def batches(effort):
    compare([Work((2, 8, 8, 1), 10), Work((64, 32, 10), 32), Work((784, 128, 10), 64)], effort)
