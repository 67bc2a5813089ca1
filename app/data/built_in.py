"""The sets that come with the lab."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from string import ascii_uppercase, digits
from typing import Any

from app.data import clouds, collected, generators, patterns, samples
from app.data.choice import DataChoice
from app.data.dataset import Dataset
from app.engine.messages import Message, Refusal, _
from app.engine.model import Family

OPTIONS = ("size", "noise", "missing", "bits", "window")
GATES, BIPOLAR_GATES = _("Gates, 0 and 1"), _("Gates, −1 and 1")
_POINTS, _PICTURES, _OTHERS = _("Points on a plane"), _("Pictures"), _("More")

# The answers to (0, 0), (0, 1), (1, 0) and (1, 1).
_TRUTH = {
    "and": ("0001", "AND"),
    "or": ("0111", "OR"),
    "xor": ("0110", "XOR"),
    "nand": ("1110", "NAND"),
    "nor": ("1000", "NOR"),
    "xnor": ("1001", "XNOR"),
    "x1": ("0011", "x₁"),
    "x2": ("0101", "x₂"),
    "not_x1": ("1100", "NOT x₁"),
    "not_x2": ("1010", "NOT x₂"),
    "x1_and_not_x2": ("0010", "x₁ AND NOT x₂"),
    "x2_and_not_x1": ("0100", "x₂ AND NOT x₁"),
    "x1_implies_x2": ("1101", "x₁ → x₂"),
    "x2_implies_x1": ("1011", "x₂ → x₁"),
    "false": ("0000", _("Always false")),
    "true": ("1111", _("Always true")),
}
GATE_TITLES = {name: title for name, (_truth, title) in _TRUTH.items()}
_BIPOLAR = "_bipolar"


@dataclass(frozen=True)
class BuiltIn:
    title: Message
    group: str
    make: Callable[..., Dataset]
    options: Mapping[str, Any] = field(default_factory=dict)  # with their defaults
    test_share: float = 0.0  # what the page holds out at first; the API holds out only what it is asked to
    families: tuple[Family, ...] = ("supervised", "self_organising")  # whose pages offer it


def _characters(title: str, which: str, size: int) -> BuiltIn:
    options = {"size": size, "noise": 0.1, "missing": 0.0}
    return BuiltIn(Message(title), _PICTURES, partial(collected.characters, which), options, test_share=0.25)


def _gates(bipolar: bool) -> dict[str, BuiltIn]:
    def entry(title: str, make: Callable[..., Dataset], **options: int) -> BuiltIn:
        named = Message("%(gate)s (±1)", {"gate": Message(title)}) if bipolar else Message(title)
        return BuiltIn(named, BIPOLAR_GATES if bipolar else GATES, partial(make, bipolar=bipolar), options)

    suffix = _BIPOLAR if bipolar else ""
    gates = {
        name + suffix: entry(title, partial(generators.truth_table, list(map(int, truth))))
        for name, (truth, title) in _TRUTH.items()
    }
    return gates | {"parity" + suffix: entry(_("Parity"), generators.parity, bits=3)}


def _generated(title: str, group: str, make: Callable[..., Dataset], size: int, noise: float) -> BuiltIn:
    return BuiltIn(Message(title), group, make, {"size": size, "noise": noise}, test_share=0.25)


def _cloud(title: str, make: Callable[..., Dataset], **options: float) -> BuiltIn:
    return BuiltIn(Message(title), _("For self-organisation"), make, options, families=("self_organising",))


def _patterns(title: str, make: Callable[..., Dataset], **options: int) -> BuiltIn:
    return BuiltIn(Message(title), _("Patterns"), make, options, families=("memories",))


BUILT_IN = {
    **_gates(bipolar=False),
    "blobs": _generated(_("Two blobs"), _POINTS, partial(generators.blobs, count=2), 200, 0.1),
    "three_blobs": _generated(_("Three blobs"), _POINTS, partial(generators.blobs, count=3), 210, 0.1),
    "circles": _generated(_("Circles"), _POINTS, generators.circles, 200, 0.05),
    "double_moon": _generated(_("Double moon"), _POINTS, generators.double_moon, 200, 0.05),
    "spiral": _generated(_("Spirals"), _POINTS, generators.spiral, 250, 0.05),
    "cloud": BuiltIn(
        Message(_("Tilted cloud")), _POINTS, samples.cloud, {"size": 80, "noise": 0.35}, families=("self_organising",)
    ),
    "waves": _generated(_("Waves"), _OTHERS, samples.waves, 60, 0.05),
    "two_heaps": _generated(_("Two classes on a line"), _OTHERS, samples.two_heaps, 32, 0.3),
    "arms": BuiltIn(Message(_("Five slot machines")), _OTHERS, samples.arms, families=("self_organising",)),
    "sine": _generated(_("Sine"), _OTHERS, generators.sine, 80, 0.05),
    "iris": BuiltIn(Message(_("Iris")), _OTHERS, collected.iris, test_share=0.3),
    "wine": BuiltIn(Message(_("Wine")), _OTHERS, collected.wine, test_share=0.3),
    "t_against_h": _generated(_("T against H"), _PICTURES, generators.t_against_h, 40, 0.1),
    "letters": _characters(_("Letters A to G, 9 × 7"), ascii_uppercase[:7], 140),
    "alphabet": _characters(_("Letters A to Z, 9 × 7"), ascii_uppercase, 1040),
    "numerals": _characters(_("Digits, 9 × 7"), digits, 200),
    "digits": BuiltIn(Message(_("Handwritten digits, 8 × 8")), _PICTURES, collected.digits, test_share=0.25),
    "square": _cloud(_("Points in a square"), clouds.scattered, size=600),
    "cities": _cloud(_("Cities"), clouds.scattered, size=30),
    "colours": _cloud(_("Colours"), partial(clouds.scattered, names=clouds.COLOUR_NAMES), size=500),
    "drift": _cloud(_("A drifting stream"), clouds.drift, size=600, noise=0.04),
    "patches": _cloud(_("Four patches, 7 × 7"), clouds.patches, size=48, noise=0.1),
    "pointer": _cloud(_("Pointer, 8 × 8"), clouds.pointer, size=64, noise=0.02),
    "still_life": _cloud(_("An image in blocks"), clouds.still_life),
    **_gates(bipolar=True),
    "noise_16": BuiltIn(Message(_("Noise, 16 × 16")), _("Noise"), partial(samples.noise_pictures, 16), families=()),
    "noise_32": BuiltIn(Message(_("Noise, 32 × 32")), _("Noise"), partial(samples.noise_pictures, 32), families=()),
    "shapes_12": _patterns(_("Shapes, 12 × 12"), partial(patterns.shapes, 12)),
    "shapes_20": _patterns(_("Shapes, 20 × 20"), partial(patterns.shapes, 20)),
    "shapes_32": _patterns(_("Shapes, 32 × 32"), partial(patterns.shapes, 32)),
    "four_digits": _patterns(_("Four digits, 9 × 5"), patterns.digits),
    "six_letters": _patterns(_("Six letters, 7 × 5"), patterns.letters),
    "random_patterns": _patterns(_("Random, 10 × 10"), patterns.random_patterns, size=20),
    "six_units": _patterns(_("Six units"), patterns.six_units),
    "letter_pairs": _patterns(_("Pairs: letter and digit"), patterns.letter_pairs),
    "encoder": _patterns(_("Pairs: 4-2-4 encoder"), patterns.encoder),
    "uneven": _patterns(_("Uneven frequencies"), patterns.uneven),
}


def gate_of(name: str) -> str | None:
    """Which gate of two inputs a set is, at either pair of levels."""
    return gate if (gate := name.removesuffix(_BIPOLAR)) in _TRUTH else None


def other_gate(name: str, gate: str) -> str:
    """The set that has `gate` at the levels of the set `name`."""
    if gate_of(name) is None:
        raise Refusal(_("The gate can be varied only if the data are one of the built-in gates."))
    return gate + _BIPOLAR * name.endswith(_BIPOLAR)


def as_first_shown(name: str) -> dict[str, Any]:
    """How a page opens a set, built in or stored, of which it was told only the name."""
    return {"name": name, "test_share": BUILT_IN[name].test_share if name in BUILT_IN else 0.0}


def with_defaults(choice: DataChoice, defaults: Mapping[str, Any] | None = None) -> DataChoice:
    """The choice with every option that its set takes spelled out. A stored set brings its own `defaults`."""
    defaults = BUILT_IN[choice.name].options if defaults is None else defaults
    given = choice.model_dump(include=set(OPTIONS), exclude_none=True)
    for option in given.keys() - defaults.keys():
        raise Refusal(_("dataset.%(option)s does not apply to %(name)s."), option=option, name=choice.name)
    return choice.model_copy(update={**defaults, **given})


def make(choice: DataChoice) -> Dataset:
    entry = BUILT_IN[choice.name]
    options = {option: getattr(with_defaults(choice), option) for option in entry.options}
    return entry.make(**options, **({"seed": choice.seed} if options.keys() & {"noise", "size"} else {}))
