"""The lab's panels other than its figures and tabs."""

import contextlib
import json
from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import Any
from urllib.parse import urlencode

from app.data.built_in import BUILT_IN, OPTIONS
from app.engine.messages import Refusal
from app.engine.model import FAMILIES
from app.engine.registry import MODELS
from app.engine.settings import PRESETS
from app.figures.scene import Figure
from app.web.pages.bench import Bench, display_name
from app.web.pages.forms import FormField, form_fields
from app.web.pages.view import Speed, speeds_for

_MEASURING_SECONDS = 0.001


class Panel(Figure):
    def __init__(self, bench: Bench) -> None:
        self.bench, self.network, self.view = bench, bench.network, bench.view


class Controls(Panel):
    template = "lab/controls.html"

    @property
    def speeds(self) -> tuple[Speed, ...]:
        return speeds_for(self.network)

    @property
    def key(self) -> Hashable:
        return self.bench.is_training, self.speeds, self.speed

    @property
    def speed(self) -> int:
        return self.view.speed_for(self.network)


class Progress(Panel):
    template = "lab/progress.html"

    @property
    def metrics(self) -> dict[str, float]:
        """In mid-epoch the network's own are from the epoch before, which would disagree with the plot."""
        network, run = self.network, self.network.run
        can_be_compared = network.status != "training" or self.view.presented(network) is not None
        if (
            can_be_compared
            and run.clock["cursor"]
            and run.model.step_seconds * len(run.examples.inputs) < _MEASURING_SECONDS
        ):
            network = network.copy()
            with contextlib.suppress(Refusal):  # the error of a diverging run may overflow
                network.run.change()
        return network.metrics

    @property
    def marks(self) -> list[float]:
        """Where changes were made, in hundredths of the timeline."""
        timeline = self.network.timeline
        return sorted({round(100 * change.step / max(timeline.newest_step, 1), 1) for change in timeline.changes})


class Status(Panel):
    template = "lab/status.html"

    @property
    def key(self) -> Hashable:
        """A view that plays by itself must not have the same network diagnosed for every frame."""
        network = self.network
        return (network.filing.version, network.run.step, network.status) if self.view.is_playing else None


class Notice(Panel):
    template = "lab/notice.html"


class Setup(Panel):
    template = "lab/setup.html"
    models, families, presets = MODELS, FAMILIES, PRESETS

    @property
    def key(self) -> Hashable:
        network = self.network
        shown = (
            network.recipe,
            network.model.settings,
            network.stop,
            network.name,
            self.bench.problem,
            self.view.controls,
        )
        return repr(shown)

    @property
    def name(self) -> str:
        return display_name("", self.network.recipe.model, self.network.recipe.dataset.name, self.bench.language)

    @property
    def datasets(self) -> list[tuple[str, list[tuple[str, Any]]]]:
        family, current = self.network.model.family, self.network.recipe.dataset.name
        offered = [(name, entry) for name, entry in BUILT_IN.items() if family in entry.families or name == current]
        if own := self.network.model.default_dataset:
            offered = [it for it in BUILT_IN.items() if it[1].group == BUILT_IN[own].group or it[0] == current]
        grouped = groupby(offered, lambda item: item[1].group)
        return [(group, [(name, entry.title) for name, entry in entries]) for group, entries in grouped]

    @property
    def examples(self) -> list[tuple[str, str]]:
        """Each one's title, and the query that opens it."""
        model = self.network.model
        recipes = {title: {"model": model.name, "seed": 1, **recipe} for title, recipe in model.examples.items()}
        return [(title, urlencode({"recipe": json.dumps(recipe)})) for title, recipe in recipes.items()]

    @property
    def editor_query(self) -> str:
        recipe = self.network.recipe
        origin = {"network": self.network.id} if self.network.id else {"model": recipe.model}
        return urlencode({"data": recipe.dataset.model_dump_json(exclude_defaults=True), **origin})

    def _with_locks(self, fields: list[FormField]) -> list[FormField]:
        return [replace(field, locked=self.bench.locks(field.name)) for field in fields]

    @cached_property
    def data_fields(self) -> list[FormField]:
        choice = self.network.recipe.dataset
        unused = {"name", *(option for option in OPTIONS if getattr(choice, option) is None)}
        if len(self.network.data.split.rows) <= 16 and not (choice.test_share or choice.validation_share):
            unused |= {"test_share", "validation_share", "seed"}
        if choice.window or not (choice.test_share or choice.validation_share):
            unused.add("hold_out")
        if self.network.data.split.dataset.picture or self.network.model.family == "memories":
            unused.add("derived")
        fields = self._with_locks(form_fields("dataset", choice, self.bench.language, unused))
        return sorted(fields, key=lambda field: (field.kind == "choices", field.name.partition(".")[2] not in OPTIONS))

    @cached_property
    def model_fields(self) -> list[FormField]:
        """A model's own settings come before those that all share."""
        settings = self.network.model.settings
        fields = self._with_locks(form_fields("settings", settings, self.bench.language))
        own = {"learning_rate", *type(settings).__annotations__}
        return sorted(fields, key=lambda field: field.name.partition(".")[2] not in own)

    @property
    def only_fields(self) -> list[FormField]:
        fields = {it.name: it for it in (*self.data_fields, *self.model_fields, *self.stop_fields)}
        return [fields[name] for name in self.view.controls or () if name in fields]

    @property
    def stop_fields(self) -> list[FormField]:
        unused = () if self.network.run.examples.validation else ("patience", "keep_best")
        return form_fields("stop", self.network.rules(), self.bench.language, unused)
