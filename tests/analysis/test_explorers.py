import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import solve_ivp
from scipy.special import expit

from app.engine.biology.integrate_and_fire import Cell
from tests.analysis.reading import points

FUNCTIONS = {
    "step": lambda n: 1.0 * (n >= 0),
    "sign": lambda n: np.where(n >= 0, 1.0, -1.0),
    "linear": lambda n: n,
    "sigmoid": lambda n: expit(2.5 * n),
    "tanh": lambda n: np.tanh(2.5 * n),
    "siebert": lambda n: np.maximum(n, 0) ** 3 / (np.maximum(n, 0) ** 3 + 0.5**3),
    "relu": lambda n: np.maximum(n, 0),
}


def explore(client, name, **knobs):
    return client.get(f"/api/explore/{name}", params=knobs).raise_for_status().json()


@pytest.mark.parametrize(("kind", "function"), FUNCTIONS.items(), ids=FUNCTIONS)
def test_curve_derivative_and_tangent_match_the_formula_and_finite_differences(client, kind, function):
    def slope(nets):
        return (function(nets + 1e-6) - function(nets - 1e-6)) / 2e-6

    knobs = {"kind": kind, "slope": 2.5, "siebert_power": 3, "net": 0.4}
    found = explore(client, "activations", **knobs)
    (nets, outputs), slopes = points(found, "output").T, points(found, "derivative", chart=1)[:, 1]
    assert outputs == pytest.approx(function(nets), abs=1e-12)
    assert slopes[nets != 0] == pytest.approx(slope(nets[nets != 0]), abs=1e-7)
    ends, heights = points(found, "tangent").T
    assert heights == pytest.approx(function(0.4) + slope(0.4) * (ends - 0.4), abs=1e-7)
    assert "<math" in client.get("/explore/activations", params=knobs).text


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.floats(-65, -40), st.floats(5, 50), st.floats(1, 20), st.floats(0.05, 3))
def test_the_simulated_cell_fires_at_the_closed_form_rate(threshold, time_constant, refractory, excess):
    cell, current = Cell(threshold, time_constant, refractory), (threshold + 70) / 10 + excess
    spikes = cell.simulate(current, np.zeros(6000))[1]
    assert 1000 / np.diff(spikes).mean() == pytest.approx(cell.firing_rate(current), rel=1e-3)


def test_the_potential_and_the_rate_match_scipys_solution_of_the_equation(client):
    found = explore(client, "neuron", excitation=3, inhibition=1, time_constant=20, refractory=4, threshold=-54)
    solved = solve_ivp(
        lambda _t, v: (-70 - v + 10 * 2) / 20,
        (0, 50),
        [-70],
        events=lambda _t, v: v[0] + 54,
        dense_output=True,
        rtol=1e-10,
    )
    first, (times, potentials) = solved.t_events[0][0], points(found, "potential").T
    assert potentials[times < first] == pytest.approx(solved.sol(times[times < first])[0], abs=1e-4)
    assert points(found, "spikes")[:, 0] == pytest.approx(first + (first + 4) * np.arange(5), abs=0.01)
    assert found["readings"]["rate"] == pytest.approx(1000 / (first + 4), rel=1e-5)


@pytest.mark.parametrize(("excitation", "inhibition", "fires"), [(1.45, 0, 0), (1.55, 0, 1), (6, 4.6, 0), (0, 6, 0)])
def test_the_unit_answers_whether_the_cell_fires(client, excitation, inhibition, fires):
    read = explore(client, "neuron", excitation=excitation, inhibition=inhibition)["readings"]
    assert (read["unit_output"], read["spikes"] > 0, read["rate"] > 0) == (fires, fires, fires)


def test_pulses_bring_the_same_mean_current_and_can_fire_a_cell_that_it_would_not(client):
    deaf = Cell(threshold=1000, time_constant=5, refractory=1)
    assert deaf.simulate(0, deaf.pulses(6, 50_000, seed=0))[0][500:].mean() == pytest.approx(-70 + 60, abs=1.5)
    read = explore(client, "neuron", inputs="pulses", excitation=3, inhibition=1.6)["readings"]
    assert read["rate"] == 0 < read["spikes"]


@pytest.mark.parametrize("prefix", ["", "/api"])
@pytest.mark.parametrize(
    "query", ["activations?net=nan", "activations?kind=cubic", "neuron?refractory=0", "neuron?x=1"]
)
def test_a_bad_knob_is_refused_by_name(client, prefix, query):
    answer = client.get(f"{prefix}/explore/{query}")
    assert answer.status_code == 422
    assert query.partition("?")[2].partition("=")[0] + " is " in answer.text


def test_the_pages_store_nothing(client):
    client.cookies.clear()
    assert [client.get(f"/explore/{name}").status_code for name in ("activations", "neuron", "other")] == [
        200,
        200,
        404,
    ]
    assert not client.cookies
