"""Reinforcement: the loop of action and reward, and the chance of each action."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from app.engine.messages import Message, _
from app.engine.reinforcement.model import Reinforcement
from app.figures.chart import BLUE, INK, Chart, Curve, Scale, Text
from app.figures.plot import HEIGHT, WIDTH
from app.figures.response import response
from app.figures.scene import Figure, Scene

_MOST_BARS = 12
_LEFT, _RIGHT = 56, 610


@dataclass(frozen=True)
class Bar:
    x: float  # of its middle
    name: Text
    chance: float
    style: int
    is_last: bool  # the row just presented, or the arm just pulled


class Critic(Figure):
    template = "figures/critic.svg"
    width, height = 620, 340
    left, right, floor, span = _LEFT, _RIGHT, 300, 128

    def __init__(self, scene: Scene) -> None:
        assert isinstance(scene.run.model, Reinforcement)
        self.scene, self.run, self.is_automaton = scene, scene.run, scene.run.model.is_automaton
        self.chances, self.actions = scene.run.state["chances"], scene.run.state["actions"]
        self.rewarded = bool(scene.run.state["reward"][0])

    @cached_property
    def row(self) -> int | None:
        return self.run.last_row if self.run.step else None

    def row_name(self, row: int) -> Message:
        split = self.scene.data.split
        inputs = split.inputs[row]
        if len(inputs) > 3 or np.any(inputs != np.round(inputs)) or np.abs(inputs).max() > 9:
            return Message(_("row %(number)s"), {"number": int(split.rows[row]) + 1})
        return Message(" ".join(f"{x:.0f}" for x in inputs).replace("-", "−"))

    @property
    def action(self) -> Text:
        if self.is_automaton:
            return self.scene.data.split.feature_names[int(self.actions.argmax())]
        return Message("y = " + " ".join(f"{y:.0f}" for y in self.actions[:6]) + " …" * (len(self.actions) > 6))

    @cached_property
    def bars(self) -> list[Bar]:
        """The likeliest arms; or the first rows, each with the chance of the answer that the critic wants."""
        examples, names = self.run.examples, self.scene.data.split.feature_names
        if self.is_automaton:
            chances = self.run.respond(examples.inputs[:1])[0]
            arms = np.sort(np.argsort(-chances, kind="stable")[:_MOST_BARS])
            found = [(names[arm], chances[arm], BLUE, bool(self.actions[arm])) for arm in arms]
        else:
            rows = np.arange(min(examples.training, _MOST_BARS))
            firing, targets = self.run.respond(examples.inputs[rows]), examples.targets[rows]
            chances = np.where(targets == 1, firing, 1 - firing).prod(axis=1)
            classes = self.scene.data.split.targets.class_of_row
            found = [
                (self.row_name(row), chances[row], int(classes[row]) % 8, row == self.row) for row in rows.tolist()
            ]
        pitch = (_RIGHT - _LEFT) / len(found)
        return [Bar(round(_LEFT + (at + 0.5) * pitch, 1), *bar) for at, bar in enumerate(found)]


def plot(scene: Scene) -> Figure:
    run = scene.run
    if scene.data.split.supervised:
        return response(scene)
    names = tuple(scene.data.split.feature_names[:_MOST_BARS])
    (pulls, rewards), arms = run.state["tallies"][:, :_MOST_BARS], np.arange(len(names))
    true = run.examples.inputs[: run.examples.training, :_MOST_BARS].mean(axis=0)
    curves = [
        Curve("seen", _("as it has found"), rewards / np.maximum(pulls, 1), arms - 0.12, "bars", BLUE),
        Curve("true", _("in truth"), true, arms + 0.2, "rows", INK),
    ]
    across = Scale(_("pulls that were rewarded"), (0, 1.12), "share")
    return Chart(_("What each arm pays"), across, Scale("", names=names), curves, width=WIDTH, height=HEIGHT)
