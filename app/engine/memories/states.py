"""Every state of a small net: where each one leads, and how often a Boltzmann machine is in it."""

import numpy as np
import scipy

from app.engine.arrays import Floats, Integers
from app.engine.memories.boltzmann import Boltzmann
from app.engine.memories.recall import Held
from app.engine.randomness import Purpose, stream_for, uniform


def all_states(units: int) -> Floats:
    """As ±1, counting up in binary with the first unit as the highest bit."""
    return np.where(np.arange(2**units)[:, None] >> np.arange(units)[::-1] & 1, 1.0, -1.0)


def numbers_of(states: Floats) -> Integers:
    return np.asarray((states > 0) @ (1 << np.arange(states.shape[-1])[::-1]))


def exact_frequencies(model: Boltzmann, held: Held, temperature: float = 1.0) -> Floats:
    """Of each visible state: e^(−E/T), summed over the hidden units, as a share of all."""
    chances = scipy.special.softmax(-model.energies(held, all_states(model.units)) / temperature)
    return np.asarray(chances.reshape(2**model.width, -1).sum(axis=1))


def sampled_states(model: Boltzmann, held: Held, temperature: float, runs: int, sweeps: int) -> Floats:
    """The visible units after each sweep of free runs, each annealed down to this temperature first."""
    schedule = np.append(temperature * model.annealing, np.full(sweeps, temperature))
    units, temperatures = np.tile(np.arange(model.units), len(schedule)), np.repeat(schedule, model.units)
    seen = []
    for draws in uniform(stream_for(held.seed, Purpose.SAMPLING, 1), runs, model.units + len(units)):
        start = np.where(draws[: model.units] < 0.5, 1.0, -1.0)
        walk = model.walk(held, start, units, temperatures, draws[model.units :])
        seen.append(walk.values.reshape(-1, model.units)[-sweeps:, : model.width])
    return np.concatenate(seen)


def wanted_frequencies(model: Boltzmann, rows: Floats, states: Floats) -> Floats:
    """How often each of these states is clamped, noise included."""
    settings, on = model.settings, rows[:, None, :] > 0
    flip = np.where(on, settings.on_to_off, settings.off_to_on)
    return np.asarray(np.where(on == (states > 0), 1 - flip, flip).prod(axis=2).mean(axis=0))
