"""An assignment's batch of trainings, from the request to the finished table."""

import time

from benchmarks.product import XOR, seconds, served, spread

EPOCHS = 2000
PAUSE_SECONDS = 10  # in which the processes for experiments start


def thousand_trainings(effort):
    count = round(1000 * effort)
    network = XOR | {"settings": {"hidden": [2]}}
    request = {"network": network, "stop": {"max_epochs": EPOCHS, "target_error": None}, "repeats": count}
    with served() as (_server, api):

        def to_table():
            started = api.call("POST", "/experiments", request, params={"wait": 60})
            trials = api.call("GET", f"/experiments/{started['id']}/trials")["trials"]
            assert [trial["epoch"] for trial in trials] == [EPOCHS] * count

        title = f"- {count} XOR trainings of {EPOCHS} epochs, request to table"
        print(f"{title}, as a server's first experiment: {1000 * seconds(to_table):.0f} ms")
        time.sleep(PAUSE_SECONDS * effort)
        print(f"{title}, afterwards:", spread([seconds(to_table) for _ in range(9)]))
