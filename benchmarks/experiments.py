"""An assignment's batch of trainings, from the request to the finished table."""

from benchmarks.product import XOR, seconds, served, spread

EPOCHS = 2000


def thousand_trainings(effort):
    count = round(1000 * effort)
    network = XOR | {"settings": {"hidden": [2]}}
    request = {"network": network, "stop": {"max_epochs": EPOCHS, "target_error": None}, "repeats": count}
    with served() as (_server, api):

        def to_table():
            started = api.call("POST", "/experiments", request, params={"wait": 60})
            trials = api.call("GET", f"/experiments/{started['id']}/trials")["trials"]
            assert [trial["epoch"] for trial in trials] == [EPOCHS] * count

        print(
            f"- {count} XOR trainings of {EPOCHS} epochs, request to table:",
            spread([seconds(to_table) for _ in range(9)]),
        )
