"""A large CSV, from the upload to its preview and to a network that steps on it."""

import io

import numpy as np

from benchmarks.product import seconds, served, spread

COLUMNS = 20


def large_file(effort):
    rows, text = round(100_000 * effort), io.StringIO()
    names = ",".join(f"measure {number}" for number in range(COLUMNS))
    np.savetxt(text, np.random.default_rng(0).normal(size=(rows, COLUMNS)), "%.6f", ",", header=names, comments="")
    plain = text.getvalue().encode()
    dialects = {"commas": plain, "semicolons and decimal commas": plain.replace(b",", b";").replace(b".", b",")}
    with served() as (_server, api):

        def preview(content):
            assert "Use this table" in api.client.post("/data", files={"file": content}).text

        for dialect, content in dialects.items():
            times = [seconds(preview, content) for _ in range(5)]
            print(f"- Preview of {rows:,} × {COLUMNS}, {len(content) / 1e6:.0f} MB, {dialect}:", spread(times))
        stored = api.call("POST", "/datasets", files={"file": plain})
        assert stored["row_count"] == rows
        network = api.create(model="mlp", dataset=stored["id"], seed=1)
        print("- One step on it, committed:", spread([seconds(api.post, network, "step") for _ in range(200)]))
