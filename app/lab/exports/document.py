"""The JSON file of a network. This is a stored format: later releases must go on reading it. See docs/exports.md."""

import base64
import json
import math
import zlib
from typing import Annotated, Any, Final, Literal, Self, TypeVar

import numpy as np
from pydantic import Discriminator, Field, Tag

from app.data.choice import DataChoice
from app.data.layout import Layout
from app.data.tables import MAX_COLUMNS, MAX_ROWS
from app.engine.arrays import Floats
from app.engine.curve import MAX_EPOCH
from app.engine.loop import WEIGHT_CEILING
from app.engine.messages import Refusal, _
from app.engine.model import Lesions
from app.engine.settings import Preset, Strict
from app.engine.soundness import require
from app.engine.stopping import StopReason, StopRules
from app.lab.intricacy import TOO_INTRICATE, is_too_intricate
from app.lab.requests import ModelName, Name, Seed
from app.lab.timeline import MAX_CHANGES

FORMAT: Final = "somalab-network"
VERSION: Final = 1
MOST_VALUES = 25_000_000  # in all of a file's arrays, once unpacked
MOST_FIELDS = 20_000  # in one object: each unknown one would cost a finding
_LONGEST_LIST = 20_000

T = TypeVar("T")  # pydantic merges further constraints into a plain alias, but not into a `type`
Many = Annotated[list[T], Field(fail_fast=True)]  # or each bad item would make a finding
Count = Annotated[int, Field(ge=0, le=2**60)]
Epoch = Annotated[int, Field(ge=0, le=MAX_EPOCH)]
Loss = Annotated[float, Field(ge=-1e-6)]  # rounding can leave one just under 0
Weight = Annotated[float, Field(ge=-WEIGHT_CEILING, le=WEIGHT_CEILING)]
Text = Annotated[str, Field(max_length=1_000_000)]
Settings = Annotated[dict[str, Any], Field(max_length=100)]


class Array(Strict):
    """Row after row: a list, or little-endian doubles under zlib and base64."""

    shape: Annotated[Many[Annotated[int, Field(ge=0, le=MOST_VALUES)]], Field(min_length=1, max_length=3)]
    values: Annotated[
        Annotated[Many[float], Tag("<list>")] | Annotated[str, Tag("<packed>")],
        Discriminator(lambda values: "<packed>" if isinstance(values, str) else "<list>"),
    ]

    @classmethod
    def of(cls, array: Floats, among: int = 0) -> Self:
        """It is packed if it is long, or one of several that hold many numbers `among` them."""
        if max(array.size, among) <= _LONGEST_LIST:
            return cls(shape=list(array.shape), values=array.ravel().tolist())
        packed = zlib.compress(array.astype("<f8").tobytes(), 1)
        return cls(shape=list(array.shape), values=base64.b64encode(packed).decode())

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def _unpacked(self, text: str) -> Floats | None:
        unpacker = zlib.decompressobj()
        try:
            values = np.frombuffer(unpacker.decompress(base64.b64decode(text), 8 * self.size + 8), "<f8")
        except ValueError, zlib.error:
            return None
        return values.astype(np.float64) if unpacker.eof else None  # only at the end has zlib tried its checksum

    def read(self, field: str) -> Floats:
        values = self._unpacked(self.values) if isinstance(self.values, str) else np.array(self.values, np.float64)
        if values is None or values.size != self.size or not np.isfinite(values).all():
            raise Refusal(_("%(field)s must hold %(count)s finite numbers."), field=field, count=self.size)
        return values.reshape(self.shape)

    def read_as(self, field: str, *shape: int) -> Floats:
        require(f"{field}.shape", tuple(self.shape) == shape)
        return self.read(field)


class SavedRecipe(Strict):
    model: ModelName
    dataset: DataChoice  # with no name if the file has the data
    seed: Seed
    preset: Preset | None = None
    chosen: Settings = {}  # noqa: RUF012 (pydantic copies defaults)
    weights_given: bool = False


class SavedColumn(Strict):
    name: Text
    cells: Array
    texts: Annotated[Many[Text], Field(max_length=MAX_ROWS)] = []  # noqa: RUF012


class SavedData(Strict):
    columns: Annotated[Many[SavedColumn], Field(min_length=1, max_length=2 * MAX_COLUMNS)]
    has_header: bool
    layout: Layout


class SavedScaler(Strict):
    offset: Many[float]
    unit: Many[Annotated[float, Field(gt=0)]]


class SavedScaling(Strict):
    inputs: SavedScaler
    targets: SavedScaler


class SavedClock(Strict):
    step: Count
    epoch: Epoch
    cursor: Count
    batch_start: Count
    repeats: Count
    corrections: Count
    error: Loss
    validation_error: Loss
    test_error: Loss
    best_validation_error: Loss
    best_epoch: Epoch
    best_step: Count


class SavedMoment(Strict):
    applied: Count  # how many of the changes it has been through
    clock: SavedClock
    arrays: Annotated[dict[str, Array], Field(max_length=100)]
    lesions: Lesions
    scores: Annotated[dict[str, Annotated[float, Field(ge=0, le=1)]], Field(max_length=10)]


class SavedChange(Strict):
    step: Count
    epoch: Epoch
    chosen: Settings | None = None
    settings: Settings | None = None
    weights: dict[str, Annotated[Many[tuple[Count, Weight]], Field(min_length=1)]] | None = None
    lesions: Lesions | None = None
    stored: Many[Weight] | None = None
    forgotten: Count | None = None


class Document(Strict):
    format: Literal["somalab-network"]
    version: Literal[1]
    name: Name | None = None
    recipe: SavedRecipe
    data: SavedData | None = None
    scaling: SavedScaling
    first_settings: Settings
    stop: StopRules = StopRules()
    status: Literal["ready", "converged", "stopped", "diverged"]
    stopped_by: StopReason | None = None
    state: SavedMoment
    changes: Annotated[Many[SavedChange], Field(max_length=MAX_CHANGES)]
    checkpoints: Annotated[Many[SavedMoment], Field(min_length=1, max_length=64)]
    newest_step: Count
    newest_epoch: Epoch
    curve: Array

    @property
    def size(self) -> int:
        """The numbers in its arrays."""
        columns = [column.cells for column in self.data.columns] if self.data else []
        arrays = [array for moment in (self.state, *self.checkpoints) for array in moment.arrays.values()]
        return sum(array.size for array in (*columns, *arrays, self.curve))


def _within_limit(fields: dict[str, Any]) -> dict[str, Any]:
    if sum(1 + (len(it) if isinstance(it, dict) else 0) for it in fields.values()) > MOST_FIELDS:
        raise Refusal(
            _("This file has an object of more than %(limit)s fields, which is the limit."), limit=MOST_FIELDS
        )
    return fields


def parsed(content: bytes) -> dict[str, Any]:
    """The JSON of a file that claims to be ours, in a version that we read."""
    if is_too_intricate(content):
        raise Refusal(TOO_INTRICATE)
    try:
        found = json.loads(content, object_hook=_within_limit)
    except json.JSONDecodeError as error:
        text = _("This file is not JSON, or it has been cut short: see line %(line)s, column %(column)s.")
        raise Refusal(text, line=error.lineno, column=error.colno) from None
    except Refusal:
        raise
    except ValueError:
        found = None
    if not isinstance(found, dict) or found.get("format") != FORMAT:
        raise Refusal(_("This is not a Soma Lab network: its format must be “%(name)s”. Export as JSON."), name=FORMAT)
    if isinstance(version := found.get("version"), int | float) and version > VERSION:
        text = _("This file is version %(version)s, from a newer Soma Lab. This one reads up to version %(known)s.")
        raise Refusal(text, version=str(version)[:20], known=VERSION)
    return found
