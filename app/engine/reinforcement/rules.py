"""The associative reward-penalty unit, and the learning automaton. Neither ever sees a target."""

import math
from typing import NamedTuple

import numpy as np

from app.engine.arrays import Floats
from app.engine.compiling import inlined, kernel
from app.engine.loop import WEIGHT_CEILING, Lesson, Rows, compile_loop
from app.engine.randomness import branch, draw


class Machine(NamedTuple):
    rate: float  # ρ
    penalty_share: float  # λ
    critic_errors: float
    action_stream: np.uint64
    reward_stream: np.uint64

    # State
    weights: Floats  # the automaton's one row holds its probabilities
    biases: Floats  # none for the automaton
    chances: Floats  # at the last step: of each unit firing, or of each arm being pulled
    actions: Floats  # at the last step: 1 for a unit that fired, or the arm that was pulled
    reward: Floats  # one number: the last
    tallies: Floats  # the automaton's pulls of each arm, then its rewards

    # Scratch
    nets: Floats
    draws: Floats
    changes: Floats
    bias_changes: Floats


@inlined
def _net(net: Machine, j: int, inputs: Floats, row: int) -> float:
    total = 0.0
    for i in range(inputs.shape[1]):
        total += net.weights[j, i] * inputs[row, i]
    return float(total + net.biases[j])


@inlined
def _sigmoid(value: float) -> float:
    return 1 / (1 + math.exp(-value))


@inlined
def _criticise(net: Machine, deserved: bool, step: int) -> bool:
    rewarded = deserved != (draw(net.reward_stream, 2 * step) < net.critic_errors)
    net.reward[0] = rewarded
    return bool(rewarded)


@inlined
def reward_penalty(net: Machine, rows: Rows, first: int, last: int, step: int) -> Lesson:
    """Δw = ρ (y − p) x on reward, and λ ρ (1 − y − p) x on penalty."""
    row, stream, right = rows.order[first], branch(net.action_stream, step), True
    for j in range(len(net.biases)):
        net.nets[j] = _net(net, j, rows.inputs, row)
        net.chances[j], net.draws[j] = _sigmoid(net.nets[j]), draw(stream, j)
        net.actions[j] = net.draws[j] < net.chances[j]
        right = right and net.actions[j] == rows.targets[row, j]
    rewarded, size = _criticise(net, right, step), 0.0
    for j in range(len(net.biases)):
        y, p = net.actions[j], net.chances[j]
        pull = net.rate * (y - p) if rewarded else net.penalty_share * net.rate * (1 - y - p)
        net.bias_changes[j] = pull
        net.biases[j] += pull
        for i in range(rows.inputs.shape[1]):
            net.changes[j, i] = pull * rows.inputs[row, i]
            net.weights[j, i] += net.changes[j, i]
            size += abs(net.weights[j, i])
    return Lesson.LEARNED if size <= WEIGHT_CEILING else Lesson.DIVERGED


@inlined
def _arm_chances(net: Machine, chances: Floats) -> None:
    """The probabilities as they stand, made to sum to 1 in case someone has edited them."""
    total, arms = 0.0, len(chances)
    for arm in range(arms):
        total += max(net.weights[0, arm], 0.0)
    for arm in range(arms):
        chances[arm] = max(net.weights[0, arm], 0.0) / total if total > 0 else 1 / arms


@inlined
def pull_an_arm(net: Machine, rows: Rows, first: int, last: int, step: int) -> Lesson:
    """Δp = ρ (y − p) on reward, and λ ρ ((1 − y) / (K − 1) − p) on penalty, for K arms."""
    arms = len(net.chances)
    _arm_chances(net, net.chances)
    net.draws[0] = draw(net.action_stream, step)
    pulled, reach = 0, net.chances[0]
    while reach <= net.draws[0] and pulled < arms - 1:
        pulled += 1
        reach += net.chances[pulled]
    pays = draw(net.reward_stream, 2 * step + 1) < rows.inputs[rows.order[first], pulled]
    rewarded = _criticise(net, pays, step)
    net.tallies[0, pulled] += 1
    net.tallies[1, pulled] += rewarded
    for arm in range(arms):
        net.actions[arm] = y = 1.0 if arm == pulled else 0.0
        p = net.weights[0, arm]
        change = net.rate * (y - p) if rewarded else net.penalty_share * net.rate * ((1 - y) / (arms - 1) - p)
        net.changes[0, arm] = change
        net.weights[0, arm] = p + change
    return Lesson.LEARNED


@kernel
def measure(net: Machine, rows: Rows, first: int, last: int) -> float:
    """The chance of deserving a penalty, summed over the rows."""
    loss = 0.0
    if len(net.biases) == 0:
        _arm_chances(net, net.nets)
    for row in range(first, last):
        success = 1.0
        if len(net.biases) == 0:
            for arm in range(len(net.nets)):
                success -= net.nets[arm] * (1 - rows.inputs[row, arm])
        for j in range(len(net.biases)):
            rows.answers[row, j] = p = _sigmoid(_net(net, j, rows.inputs, row))
            success *= p if rows.targets[row, j] == 1 else 1 - p
        loss += 1 - success
    return loss


@inlined
def _error_pass(net: Machine, rows: Rows, first: int, last: int) -> float:
    return measure(net, rows, first, last)


ASSOCIATIVE = compile_loop(reward_penalty, _error_pass)
AUTOMATON = compile_loop(pull_an_arm, _error_pass)
