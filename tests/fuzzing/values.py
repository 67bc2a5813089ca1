"""Values that code tends not to expect."""

from math import inf, nan

from hypothesis import strategies as st

HALF_A_CHARACTER = "\ud800"
ODD = [
    *(None, True, [], {}, [0, 0], [[]], [100, 200], [1e308, -1e308], [nan, nan]),
    *(
        "",
        " ",
        "0",
        "1",
        "2",
        "-1",
        "0,5",
        "1 1",
        "1e308",
        "1e999",
        "nan",
        "9" * 30,
        "²",
        "\0",
        "<b>%s",
        "W1.0.0",
        "n1.0",
    ),
    *(0, 1, 2, -1, 0.5, 1e-320, 10**6, 2**63, 10**400, 1e308, inf, nan),
]
ANY_JSON = st.recursive(
    st.sampled_from(ODD) | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=5,
)


def spoiled(value, chance):
    """A copy with one part, at any depth, replaced."""
    if not value or not isinstance(value, dict | list) or chance.random() < 0.1:
        return HALF_A_CHARACTER if chance.random() < 0.1 else chance.choice(ODD)
    copy, key = value.copy(), chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy[key] = spoiled(value[key], chance)
    return copy
