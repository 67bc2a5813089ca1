import numpy as np
import pytest
from minisom import MiniSom
from scipy.spatial.distance import cdist

from app.engine.prototypes.grid import Grid
from app.engine.prototypes.kohonen import Kohonen
from app.lab import arithmetic, editing, notebook
from app.lab.data import Shelf
from app.lab.requests import Edit

ROWS = np.random.default_rng(0).random((20, 3))


def test_fausetts_four_vectors():
    network = notebook.create(
        model="kohonen",
        preset="fausett",
        dataset={"inputs": [[1, 1, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 1, 1]]},
        settings={"grid": [1, 2]},
        weights={"W": [[0.2, 0.6, 0.5, 0.9], [0.8, 0.4, 0.7, 0.3]]},
    )
    steps = [
        {phase.name: [line.result.value for (line,) in phase.groups()] for phase in worked.phases}
        for worked in (arithmetic.last_step(notebook.step(network)) for _ in range(4))
    ]
    assert steps[0]["nets"] == pytest.approx([1.86, 0.98])
    assert [step["outputs"] for step in steps] == [[2], [1], [2], [1]]
    np.testing.assert_allclose(network.run.weights["W"], [[0.032, 0.096, 0.68, 0.984], [0.968, 0.304, 0.112, 0.048]])


_LINEAR = {"decay_function": "linear_decay_to_zero", "sigma_decay_function": "linear_decay_to_one"}


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"decay": "inverse"}, {}),
        ({"decay": "inverse", "topology": "hexagonal"}, {"topology": "hexagonal"}),
        ({"decay": "linear", "final_radius": 1}, _LINEAR),
        # MiniSom's bubble is a square that stops short of σ.
        (
            {"decay": "linear", "neighbourhood": "box", "radius": 0},
            _LINEAR | {"neighborhood_function": "bubble", "sigma": 1},
        ),
        ({"decay": "inverse", "neighbourhood": "box", "radius": 2.999999}, {"neighborhood_function": "bubble"}),
    ],
)
def test_it_matches_minisom_step_for_step(ours, theirs):
    peer = MiniSom(9, 5, 3, **{"sigma": 3, "learning_rate": 0.5, "random_seed": 1} | theirs)

    def peer_weights():
        return peer.get_weights().swapaxes(0, 1).reshape(-1, 3)  # its first axis runs across

    usual = {"grid": [5, 9], "radius": 3, "learning_rate": 0.5, "shuffle": False, "decay_each": "row"}
    network = notebook.create(
        model="kohonen",
        dataset={"inputs": ROWS.tolist()},
        settings=usual | {"decay_epochs": 3} | ours,
        weights={"W": peer_weights().tolist()},
    )
    for step, row in enumerate(np.tile(ROWS, (3, 1))):
        peer.update(row, peer.winner(row), step, 60)
        np.testing.assert_allclose(notebook.step(network).run.weights["W"], peer_weights(), atol=1e-12)


@pytest.mark.parametrize(
    ("settings", "moved"),
    [
        ({"grid": [2, 3], "neighbourhood": "bubble"}, [1, 1, 0, 1, 0, 0]),
        ({"grid": [2, 3], "neighbourhood": "halved"}, [1, 0.5, 0, 0.5, 0, 0]),
        ({"grid": [2, 3], "neighbourhood": "box"}, [1, 1, 0, 1, 1, 0]),
        ({"grid": [1, 6], "neighbourhood": "bubble"}, [1, 1, 0, 0, 0, 0]),
        ({"grid": [1, 6], "neighbourhood": "bubble", "topology": "ring"}, [1, 1, 0, 0, 0, 1]),
    ],
)
def test_who_moves_with_the_winner(settings, moved):
    chosen = settings | {"radius": 1, "decay": "none", "learning_rate": 1}
    network = notebook.create(model="kohonen", dataset={"inputs": [[1]]}, settings=chosen, weights={"W": [0] * 6})
    assert notebook.step(network).run.weights["W"].ravel().tolist() == moved


def test_the_u_matrix_of_an_even_map_is_flat_to_its_borders():
    grid = Grid(3, 3, "square")
    assert grid.u_matrix(grid.places).tolist() == [1] * 9


def test_an_inner_hexagon_has_six_neighbours():
    neighbours = np.bincount(Grid(7, 11, "hexagonal").edges.ravel()).reshape(7, 11)
    assert np.all(neighbours[1:-1, 1:-1] == 6)


def trained(example):
    return notebook.train(notebook.create(model="kohonen", seed=1, **Kohonen.examples[example]))


def test_the_mesh_unfolds():
    network = trained("Mesh")
    best_two = cdist(network.run.examples.inputs, network.run.weights["W"]).argsort(axis=1)[:, :2]
    apart = np.linalg.norm(np.diff(network.model.grid.places[best_two], axis=1), axis=2)
    assert network.status == "converged"
    assert (apart < 1.5).mean() > 0.97


def test_the_ring_tours_the_cities():
    network = trained("Tour of cities")
    cities = network.data.split.inputs
    tour = cities[np.argsort(network.predict(cities.tolist())[1])]
    # The best tour of n random cities in a unit square is about 0.71 √n + 0.6 long; a random one, 0.52 n.
    assert np.linalg.norm(tour - np.roll(tour, 1, axis=0), axis=1).sum() < 5.5
    assert network.metrics["error"] < 1e-3


def test_a_map_of_iris_names_its_rows():
    network = trained("Iris")
    split = network.data.split
    right = np.array(network.predict(split.inputs.tolist())[1]) == split.targets.labels(split.targets.values)
    assert right.mean() > 0.95


def test_picking_a_book_keeps_the_grid():
    network = notebook.create(model="kohonen", dataset="iris", settings={"grid": [4, 4], "radius": 3})
    settings = editing.edited(network, Edit(preset="silva"), Shelf()).model.settings
    assert (settings.grid, settings.radius) == ([4, 4], 1)
