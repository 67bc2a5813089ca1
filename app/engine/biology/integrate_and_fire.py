"""The leaky integrate-and-fire neuron: τ dV/dt = −(V − V_rest) + R I. Times in ms, potentials in mV, currents in nA."""

import math
from dataclasses import dataclass

import numpy as np

from app.engine.arrays import Floats

REST = -70.0  # also where a spike leaves the potential
RESISTANCE = 10.0  # MΩ
PULSE = 2.0  # how far one arriving spike moves the potential
TICK = 0.1


@dataclass(frozen=True)
class Cell:
    threshold: float
    time_constant: float
    refractory: float  # longer than a tick

    @property
    def least_current(self) -> float:
        """The rheobase: a steady current must be above this to make the cell fire."""
        return (self.threshold - REST) / RESISTANCE

    def firing_rate(self, current: float) -> float:
        """In Hz, under a steady current: 1 / (t_ref + τ ln(I / (I − I_least)))."""
        excess = current - self.least_current
        if excess <= 1e-9:  # 2.2 − 0.7 must not beat 1.5
            return 0.0
        return 1000 / (self.refractory + self.time_constant * math.log(current / excess))

    def pulses(self, current: float, ticks: int, seed: int) -> Floats:
        """For each tick, the jump from spikes that arrive at random and bring this current on average."""
        chance = RESISTANCE * current * TICK / (self.time_constant * PULSE)
        return PULSE * (np.random.default_rng(seed).random(ticks) < chance).astype(np.float64)

    def simulate(self, current: float, jumps: Floats) -> tuple[Floats, Floats]:
        """From rest: the potential at the start and after each tick, and the times of the spikes."""
        goal, potential, deaf_until = REST + RESISTANCE * current, REST, 0.0
        potentials, spikes = [REST], []
        for tick, jump in enumerate(jumps.tolist(), 1):
            now, before = tick * TICK, potential
            if (awake := min(TICK, now - deaf_until)) > 0:
                potential = goal + (before - goal) * math.exp(-awake / self.time_constant) + jump
            if potential > self.threshold + 1e-8:
                spikes.append(now - awake * (potential - self.threshold) / (potential - before))
                potential, deaf_until = REST, spikes[-1] + self.refractory
            potentials.append(potential)
        return np.array(potentials), np.array(spikes)
