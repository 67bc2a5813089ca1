"""What one student can do that is far larger than a class's work. Each job yields wherever it can be stopped."""

import time

import numpy as np

_FOR_EVER = {"max_epochs": 1_000_000, "target_error": None, "wait": 0}
WIDE = {"model": "mlp", "dataset": "digits", "seed": 1, "settings": {"hidden": [650, 650]}}
MANY_ROWS = {"name": "circles", "size": 100_000}


def _training(recipe):
    def job(api):
        network = api.create(**recipe)
        try:
            while True:
                api.request("POST", f"/networks/{network['id']}/train", _FOR_EVER).raise_for_status()
                yield time.sleep(1)
        finally:
            api.call("DELETE", f"/networks/{network['id']}")

    return job


def _asking(method, what, body=None):
    def job(api):
        network = api.post(api.create(**WIDE), "step")
        try:
            while True:
                yield api.request(method, f"/networks/{network['id']}/{what}", body).raise_for_status()
        finally:
            api.call("DELETE", f"/networks/{network['id']}")

    return job


def _uploading(api):
    rows = np.random.default_rng(0).normal(size=(100, 20)).round(6).tolist()
    content = ("".join(",".join(map(str, row)) + "\n" for row in rows) * 1000).encode()
    while True:
        yield api.call("DELETE", f"/datasets/{api.call('POST', '/datasets', files={'file': content})['id']}")


JOBS = {
    "training 470,000 weights": _training(WIDE),
    "their trace": _asking("GET", "trace?limit=1000"),
    "their steps": _asking("POST", "step"),
    "their export": _asking("GET", "export"),
    "RBF on 100,000 rows": _training({"model": "rbf", "dataset": MANY_ROWS, "settings": {"centres": 100}}),
    "uploads of 100,000 × 20": _uploading,
}
