"""Adaptive resonance: ART1 on rows of 0 and 1, and fuzzy ART with complement coding on any others."""

from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from app.engine.answers import Answer
from app.engine.arithmetic.lines import Explanation, Phase
from app.engine.arrays import Arrays, Floats, Integers
from app.engine.diagnosis import Diagnosis, Remedy
from app.engine.loop import Loop
from app.engine.messages import Message, Refusal, _
from app.engine.model import Lesions, Task
from app.engine.prototypes.model import (
    MAX_UNITS,
    NO_UNIT,
    Competing,
    check_size,
    scaling_to_unit_range,
    within_unit_range,
)
from app.engine.prototypes.resonance import CHOSEN, LOOP, REFUSED, RIVALS, Categories, find_categories
from app.engine.prototypes.search import Search, learning_phase, search_phases
from app.engine.settings import Preset, Settings, Shown
from app.engine.stopping import StopRules

if TYPE_CHECKING:
    from app.engine.arithmetic.step import Step
    from app.engine.run import Outcome, Run

_MEMORY = ("searched", "outcome", "before")


class ArtSettings(Settings):
    vigilance: Annotated[
        float,
        Field(ge=0, le=1),
        Shown(_("Vigilance"), _("ρ: the share of a row that a template must match to take it."), main=True),
    ] = 0.7
    variant: Annotated[
        Literal["art1", "fuzzy"],
        Shown(
            _("Variant"),
            _("ART1 takes rows of 0 and 1. Fuzzy ART takes anything within [0, 1]. Left out, it follows the data."),
            {"art1": "ART1", "fuzzy": _("Fuzzy ART")},
            main=True,
            new_run=True,
        ),
    ] = "art1"
    max_categories: Annotated[
        int,
        Field(ge=1, le=MAX_UNITS),
        Shown(_("Most categories"), _("No more than these are made."), main=True, new_run=True),
    ] = 64
    learning_rate: Annotated[
        float,
        Field(gt=0, le=1),
        Shown(
            _("Learning rate"),
            _("β: how far a template shrinks towards the row. 1 is fast learning."),
            only_when={"variant": ("fuzzy",)},
        ),
    ] = 1.0
    choice: Annotated[
        float,
        Field(ge=1e-9, le=1000),
        Shown(_("Choice constant"), _("α in the net's divisor α + |t|. Fausett's L is α + 1."), new_run=True),
    ] = 1.0
    gain: Annotated[
        bool,
        Shown(
            _("Bottom-up weights times L"),
            _("b = L t / (α + |t|), as in Fausett. Without it, b = t / (α + |t|)."),
            new_run=True,
            only_when={"variant": ("art1",)},
        ),
    ] = True
    free_competes: Annotated[
        bool,
        Shown(_("A free category competes"), _("Otherwise one is taken only after every other has been reset.")),
    ] = False


_LETTERS = {"dataset": {"name": "letters", "size": 28, "noise": 0.04}}


class Art(Competing[ArtSettings]):
    name = "art"
    title = _("Adaptive resonance (ART)")
    summary = _("A row joins the first category that matches it well enough, or else founds a new one.")
    settings_class = ArtSettings
    figures = ("search", "templates", "curve")
    pace = "slow"
    quiet_epoch = "stable"
    presets: ClassVar = {"silva": {"choice": 0.5, "gain": False}, "fausett": {"free_competes": True}}
    example: ClassVar = _LETTERS | {"settings": {"vigilance": 0.8}}
    examples: ClassVar = {
        _("Letters"): example,
        _("Fuzzy boxes"): {"dataset": {"name": "three_blobs", "size": 45}},
    }

    @classmethod
    def suited(cls, settings: ArtSettings, task: Task) -> dict[str, Any]:
        given = settings.model_fields_set
        variant = settings.variant if "variant" in given else "fuzzy" if task.input_low is None else "art1"
        usual = {"variant": variant, "shuffle": False, "choice": 0.001 if variant == "fuzzy" else 1.0}
        return {name: value for name, value in usual.items() if name not in given}

    def stop_rules(self, preset: Preset | None) -> StopRules:
        return StopRules(max_epochs=1) if preset == "silva" else StopRules()

    @property
    def fuzzy(self) -> bool:
        return self.settings.variant == "fuzzy"

    @property
    def units(self) -> int:
        return self.settings.max_categories

    @property
    def _width(self) -> int:
        return self.task.inputs * (2 if self.fuzzy else 1)

    @property
    def size(self) -> int:
        return 2 * self.units * self.task.inputs

    @property
    def loop(self) -> Loop:
        return LOOP

    def input_scaling(self, inputs: Floats) -> str:
        """A book's preset turns scaling off, but ±1 is only another way to write 0 and 1."""
        if self.settings.scaling == "auto" or (self.settings.scaling == "none" and self.task.input_low == -1):
            return scaling_to_unit_range(inputs, self.task)
        return self.settings.scaling

    def _check_binary(self, inputs: Floats) -> None:
        for row in np.flatnonzero(((inputs != 0) & (inputs != 1)).any(axis=1)):
            raise Refusal(_("ART1 takes only 0 and 1, and row %(row)s has other values."), row=int(row) + 1)
        for row in np.flatnonzero(~inputs.any(axis=1)):
            raise Refusal(
                _("Row %(row)s is all zeros, which ART1 cannot match. Leave it out, or use fuzzy ART."),
                row=int(row) + 1,
            )

    def check_inputs(self, inputs: Floats) -> None:
        if not self.fuzzy:
            self._check_binary(inputs)
        elif not within_unit_range(inputs[: self.task.rows]):
            raise Refusal(_("Fuzzy ART needs inputs within [0, 1]. Set the scaling to automatic."))

    def blank(self) -> Arrays:
        check_size(self.units, self._width)
        matrix = self.units, self._width
        shapes = {"templates": matrix, "bottom_up": matrix, "searched": (self.units, 2)}
        return {name: np.zeros(it) for name, it in (shapes | {"count": 1, "outcome": 3, "before": self._width}).items()}

    def first_weights(self, seed: int, inputs: Floats) -> Arrays:
        return {}

    def weights(self, state: Arrays) -> Arrays:
        names = ("templates",) if self.fuzzy else ("templates", "bottom_up")
        return {name: state[name][: int(state["count"][0])].copy() for name in names}

    def memory(self, state: Arrays) -> Arrays:
        return {name: state[name].copy() for name in _MEMORY}

    def write(self, state: Arrays, named: Arrays) -> None:
        for name, array in named.items():
            state[name][: len(array)] = array
            if name == "templates":
                state["count"][0] = len(array)

    def prototypes(self, state: Arrays) -> Floats:
        """The templates or, in fuzzy ART, the middles of their boxes."""
        low, high = self.boxes(state)
        return (low + high) / 2

    def boxes(self, state: Arrays) -> tuple[Floats, Floats]:
        """Each category's lower and upper corner."""
        templates, size = self.weights(state)["templates"], self.task.inputs
        return (templates[:, :size], 1 - templates[:, size:]) if self.fuzzy else (templates, templates)

    def machine(self, state: Arrays, lesions: Lesions, seed: int) -> Categories:
        chosen = self.settings
        return Categories(
            state["templates"],
            state["bottom_up"],
            state["count"],
            self.fuzzy,
            float(chosen.vigilance),
            float(chosen.choice),
            chosen.choice + 1.0 if chosen.gain else 1.0,
            float(chosen.learning_rate) if self.fuzzy else 1.0,
            chosen.free_competes,
            state["searched"],
            state["outcome"],
            state["before"],
            np.zeros(self._width),
            np.zeros((self.units, 2)),
        )

    def winners(self, machine: Any, inputs: Floats) -> tuple[Integers, Floats]:
        winners, misfits = np.zeros(len(inputs), np.int64), np.zeros(len(inputs))
        find_categories(machine, np.require(inputs, np.float64, ["C", "W"]), winners, misfits)
        return winners, misfits

    def unit_outputs(self, machine: Any, winners: Integers) -> Floats:
        return super().unit_outputs(machine, winners)[:, : max(int(machine.used[0]), 1)]

    def answer(self, run: Run, inputs: Floats, options: Any) -> Answer:
        if not self.fuzzy:
            self._check_binary(inputs)
        return super().answer(run, inputs, options)

    def _coded(self, inputs: Floats) -> Floats:
        row = np.clip(inputs, 0, 1)
        return np.concatenate([row, 1 - row]) if self.fuzzy else row

    def last_search(self, state: Arrays, inputs: Floats) -> Search:
        """That of the last step, which presented `inputs`."""
        chosen, rivals = int(state["outcome"][CHOSEN]), int(state["outcome"][RIVALS])
        count = max(rivals, chosen + 1)
        templates, scores = state["templates"][:count].copy(), state["searched"][:count]
        if chosen != NO_UNIT:
            templates[chosen] = state["before"]
        return Search(self._coded(inputs), templates, scores, chosen, chosen == rivals, self.settings.free_competes)

    def search_for(self, run: Run, inputs: Floats) -> Search:
        """The search that answers a row, in which no category is made."""
        if not self.fuzzy:
            self._check_binary(inputs[None, :])
        machine, templates = run.new_machine(), run.weights["templates"]
        chosen = int(self.winners(machine, inputs[None, :])[0][0])
        return Search(self._coded(inputs), templates, machine.scores[: len(templates)], chosen, False, False)

    def diagnose(self, run: Run, outcome: Outcome) -> list[Diagnosis]:
        if not (refused := int(run.state["outcome"][REFUSED])):
            return []
        text = _("No category is free: all %(units)s are taken. Times that a row matched none of them: %(count)s.")
        more = {"settings": {"max_categories": min(2 * self.units, MAX_UNITS)}}
        remedy = Remedy(Message(_("Allow more categories")), more) if self.units < MAX_UNITS else None
        return [Diagnosis("no_free_category", Message(text, {"units": self.units, "count": refused}), remedy)]

    def explain_answer(self, run: Run, inputs: Floats) -> list[Phase]:
        return search_phases(run.new_machine(), self.search_for(run, inputs), run.state["bottom_up"])

    def explain(self, step: Step) -> Explanation:
        net, search = step.after.machine, self.last_search(step.after.state, step.inputs)
        phases = search_phases(net, search, step.old.get("bottom_up", np.empty(0)))
        return Explanation(phases if search.chosen == NO_UNIT else [*phases, learning_phase(net, search)])
