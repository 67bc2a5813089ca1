"""Experiments through the API, for tests."""

XOR = {"model": "mlp", "dataset": "xor", "seed": 1}


def start(api, network=XOR, **request):
    return f"/experiments/{api.call('POST', '/experiments', {'network': network, **request})['id']}"


def finish(api, path):
    experiment = api.call("GET", path, params={"wait": 280})
    assert experiment["status"] == "done"
    return experiment


def run(api, network=XOR, **request):
    path = start(api, network, **request)
    finish(api, path)
    return path


def trials(api, path):
    return api.call("GET", f"{path}/trials")["trials"]


def untimed(api, path):
    return [trial | {"seconds": None} for trial in trials(api, path)]
