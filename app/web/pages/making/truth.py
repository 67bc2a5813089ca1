"""The editor of truth tables."""

from dataclasses import dataclass
from typing import Self

from app.data.dataset import Dataset
from app.data.making.source import Made, editable
from app.data.making.truth import MAX_INPUTS, MAX_OUTPUTS, TruthTable
from app.engine.messages import _
from app.web.language import Language
from app.web.pages.making.editor import Editor, Posted


@dataclass
class Truth(Editor):
    name, title, summary = "truth", _("Truth table"), _("Choose the inputs, and click the outputs to flip them.")
    choices = tuple([(count, count) for count in range(1, most + 1)] for most in (MAX_INPUTS, MAX_OUTPUTS))

    table: TruthTable

    @classmethod
    def opened(cls, dataset: Dataset | None, language: Language) -> Self | None:
        table = TruthTable.of(editable(dataset)) if dataset else TruthTable(outputs=[[0, 0, 0, 1]])
        return cls(table) if table else None

    @classmethod
    def after(cls, posted: Posted, dataset: Dataset | None, language: Language) -> Self:
        def shape(prefix: str) -> tuple[int, int]:
            inputs = posted.count(prefix + "inputs", _("Inputs"), 1, MAX_INPUTS)
            return inputs, posted.count(prefix + "outputs", _("Outputs"), 1, MAX_OUTPUTS)

        (inputs, outputs), bipolar = shape("shown-"), posted.text("low") == "-1"
        answers = [[int(f"true-{row}-{at}" in posted.fields) for row in range(2**inputs)] for at in range(outputs)]
        editor = cls(TruthTable(inputs=inputs, outputs=answers, bipolar=bipolar).resized(*shape("")))
        editor.redrawn = shape("") != (inputs, outputs) or posted.text("low") != posted.text("shown-low")
        return editor

    def made(self) -> Made:
        return self.table.made()
