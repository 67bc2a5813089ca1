from tests.client import Api
from tests.server import Server

RECIPE = {"model": "mlp", "dataset": "iris", "seed": 3, "settings": {"batch_size": 7}}


def test_every_answered_step_outlives_kill_9(tmp_path):
    with Server(tmp_path) as server, server.client() as client:
        api = Api(client)
        network = api.create(**RECIPE)
        for _ in range(25):
            answered = api.post(network, "step")
        server.kill()
        server.start()

        assert answered["step"] == 25
        assert api.get(network) == answered
        # It died inside a batch, with momentum built up: going on must not show it.
        undisturbed = api.post(api.create(**RECIPE), "step", count=400)
        assert api.post(network, "step", count=375)["weights"] == undisturbed["weights"]
