"""What a model declares in order to be trained, stored, drawn and explained."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from app.engine.answers import Answer, Options
from app.engine.arithmetic.lines import Explanation, Phase
from app.engine.arrays import Arrays, Floats
from app.engine.diagnosis import Diagnosis
from app.engine.loop import Loop, Rows
from app.engine.messages import Refusal, _
from app.engine.settings import Preset, Settings
from app.engine.stopping import StopReason, StopRules

if TYPE_CHECKING:
    from app.engine.arithmetic.step import Step
    from app.engine.run import Outcome, Run


# Keys name parts: a weight as "W1.0.2" (array, then indices from 0), a neuron as "n1.0" (layer, index).
Lesions = Mapping[str, Literal["cut", "frozen"]]

Family = Literal["supervised", "memories", "self_organising"]
FAMILIES: dict[Family, str] = {
    "supervised": _("Supervised learning"),
    "memories": _("Associative memories"),
    "self_organising": _("Self-organisation and reinforcement"),
}
# With "none" a set may still have targets, for figures to colour by, but outputs are not compared with them.
TargetUse = Literal["any", "classes", "optional", "none"]

Teaching = Literal["by_hand", "supervised", "unsupervised", "hybrid", "reinforced", "stored"]

_TEXTBOOK = {"scaling": "none", "shuffle": False}


def part_key(array: str, *index: int) -> str:
    return ".".join([array, *map(str, index)])


@dataclass(frozen=True)
class Task:
    """What a model needs to know of its data."""

    inputs: int
    outputs: int  # columns of targets, which may be none
    rows: int  # training rows
    classes: bool = False
    bipolar: bool = False  # the targets are written as ±1
    input_low: float | None = None  # 0 or −1, if every input is either that or 1
    longest_row: float = 0.0  # the greatest ‖x‖² of a training row under automatic scaling


class Model[S: Settings](ABC):
    """A kind of network. An instance is that kind with its settings and sizes; it holds no state.

    State is a dict of arrays in whatever layout suits the kernel. `weights` and `memory` name all of it
    in a form that never changes, and that form is what gets stored.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    settings_class: type[S]
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    example: ClassVar[Mapping[str, Any]]  # the recipe that its page opens on, less the model's name
    examples: ClassVar[Mapping[str, Mapping[str, Any]]] = {}  # recipes that its page links to, by title
    default_dataset: ClassVar[str | None] = None  # for a model that makes its own input
    figures: ClassVar[tuple[str, ...]]
    portrait: ClassVar[Literal["drawing", "plot"]] = "plot"  # the first or second of them, for the gallery
    family: ClassVar[Family] = "supervised"
    targets: ClassVar[TargetUse] = "any"
    taught: ClassVar[tuple[Teaching, ...]] = ()  # its kinds of learning, where family and targets do not tell them
    options_class: ClassVar[type[Options]] = Options
    pace: ClassVar[Literal["slow", "stream", "usual", "fast"]] = "usual"  # at which Play is worth watching
    error_pass_answers: ClassVar[bool] = True  # `measure` leaves each row's outputs in `rows.answers`
    hint: ClassVar[str] = ""  # what to do next on its page, if not to click on links and points
    analyses: ClassVar[tuple[str, ...]] = ()  # those of its Analysis tab, the first to open first
    learns: ClassVar[bool] = True  # false where the weights are only ever set by hand
    quiet_epoch: ClassVar[StopReason | None] = None  # what an epoch with no correction means

    def __init__(self, settings: S, task: Task) -> None:
        self.settings = settings
        self.task = task

    @classmethod
    def settle(cls, chosen: Mapping[str, Any], preset: Preset | None, task: Task) -> S:
        """The settings in force: those chosen, else the preset's, else what suits the data."""
        given = {**(_TEXTBOOK if preset else {}), **cls.presets.get(preset or "", {}), **chosen}
        valid = cls.settings_class.model_validate(given)
        return valid.model_copy(update=cls.suited(valid, task))

    @classmethod
    def suited(cls, settings: S, task: Task) -> dict[str, Any]:
        """Settings that follow from the data or from other settings. `model_fields_set` has those given."""
        return {}

    @classmethod
    def implied_by(cls, weights: Mapping[str, list[Any]]) -> dict[str, Any]:
        """Settings that a new network's given weights decide, unless they are given too."""
        return {}

    def stop_rules(self, preset: Preset | None) -> StopRules:
        """The rules that hold when none are given."""
        return StopRules()

    @property
    def batch_size(self) -> int:
        return 1

    @property
    def max_repeats(self) -> int:
        """How often a row may be shown again before the next."""
        return 0

    @property
    def output_range(self) -> tuple[float, float] | None:
        """The least and greatest output, if there are such."""
        return None

    @property
    def opening_epochs(self) -> int:
        """How far a page trains it before showing it, if untrained it has nothing to show. They must be quick."""
        return 0

    def input_scaling(self, inputs: Floats) -> str:
        """The method for these unscaled training inputs. A rule with needs of its own says here what `auto` means."""
        return self.settings.scaling

    def check_inputs(self, inputs: Floats) -> None:
        """Refuse scaled training inputs that the rule cannot work with."""
        return

    def check_targets(self, targets: Floats) -> None:
        """Refuse scaled targets that the settings cannot work with."""
        return

    @property
    @abstractmethod
    def size(self) -> int:
        """The number of weights."""

    @property
    def step_seconds(self) -> float:
        """Roughly what a step takes, for sizing slices of work."""
        return 60e-9 + 0.2e-9 * self.size

    @property
    def learning_operations(self) -> int | None:
        """The multiply-adds in one step of its plain rule, if they can be counted. An answer takes `size`."""
        return None

    @property
    def answers_in_levels(self) -> bool:
        """Outputs are only ever low, high or undecided, so targets are mapped to those and never rounded to."""
        return False

    @property
    @abstractmethod
    def loop(self) -> Loop: ...

    @abstractmethod
    def blank(self) -> Arrays:
        """The state's arrays, all zero."""

    @abstractmethod
    def first_weights(self, seed: int, inputs: Floats) -> Arrays: ...

    def first_state(self, seed: int, inputs: Floats, targets: Floats) -> Arrays:
        """`first_weights`, for a start that also depends on the training targets."""
        return self.first_weights(seed, inputs)

    @abstractmethod
    def weights(self, state: Arrays) -> Arrays:
        """Copies of the weights by name, one row for each receiving neuron."""

    @abstractmethod
    def memory(self, state: Arrays) -> Arrays:
        """Copies of the rest of the state by name, such as momentum."""

    @abstractmethod
    def write(self, state: Arrays, named: Arrays) -> None:
        """Put into the state any arrays that `weights` or `memory` name."""

    @abstractmethod
    def machine(self, state: Arrays, lesions: Lesions, seed: int) -> Any:
        """What the kernels take: the state's own arrays, settings as numbers, and fresh scratch arrays."""

    @abstractmethod
    def measure(self, machine: Any, rows: Rows, first: int, last: int) -> float:
        """The loop's error pass, for use from Python."""

    @abstractmethod
    def respond(self, machine: Any, inputs: Floats) -> Floats:
        """The outputs for each row of scaled inputs."""

    def answer(self, run: Run, inputs: Floats, options: Any) -> Answer:
        """`respond` for users: with the options of `options_class`, and with whatever else the model can tell."""
        return Answer(run.respond(inputs))

    def explain(self, step: Step) -> Explanation:
        """A step's arithmetic, with results read from `step.after`. See docs/arithmetic.md."""
        return Explanation([])

    def explain_answer(self, run: Run, inputs: Floats) -> list[Phase]:
        """How the run answers one row of scaled inputs."""
        return []

    @property
    def differentiable(self) -> bool:
        """Its outputs move smoothly with its inputs, so it has `jacobians`."""
        return False

    def jacobians(self, machine: Any, inputs: Floats) -> Floats:
        """∂output/∂input for each row of scaled inputs: (rows, outputs, inputs)."""
        raise NotImplementedError

    def diagnose(self, run: Run, outcome: Outcome) -> list[Diagnosis]:
        """What is wrong with a run, which ended so if it has ended. Every live frame asks, so it must be quick."""
        return []

    def warm_up(self, run: Run) -> None:
        """Call the kernels that training and predicting do not reach, so that they too are compiled in advance."""
        if self.differentiable:
            self.jacobians(run.new_machine(), run.examples.inputs[:1])

    def take_over(self, previous: Model[S], state: Arrays) -> Arrays:
        """The state to go on with after a change of settings in mid-run."""
        return state

    def store(self, state: Arrays, pattern: Floats) -> None:
        """Add a pattern to a memory: a row's inputs, and then its targets if it uses them."""
        raise Refusal(_("This model does not keep patterns one by one. It learns from its data set."))

    def forget(self, state: Arrays, index: int) -> None:
        raise Refusal(_("This model does not keep patterns one by one. It learns from its data set."))

    def injure(self, state: Arrays, before: Lesions, after: Lesions) -> None:
        """Check a new set of lesions, and bring the state in line with it."""
        if after:
            raise Refusal(_("This model takes no lesions."))
