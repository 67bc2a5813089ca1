"""The Hopfield network: its recall on the page, and a noise curve through REST."""

import time

from benchmarks.page import opened
from benchmarks.product import served, spread

# Counts the repaints that show a later update than the one before, until the recall ends.
WATCH = """() => new Promise(resolve => {
  const read = () => document.getElementById("update-now").textContent;
  let frames = 0, began = null, update = read();
  document.getElementById("recall").click();
  (function tick() {
    const ended = document.getElementById("outcome") !== null;
    if (began === null && !ended) began = performance.now();
    frames += began !== null && read() !== update;
    update = read();
    if (began !== null && ended) resolve(1000 * frames / (performance.now() - began));
    else requestAnimationFrame(tick);
  })();
})"""


def memories(effort):
    with served() as (server, api):
        network = api.post(api.create(model="hopfield", dataset="shapes_20", seed=1), "train")
        times = []
        for _ in range(max(round(20 * effort), 2)):
            began = time.perf_counter()
            trials = api.post(network, "analyses/recall_noise")["readings"]["trials"]
            times.append(time.perf_counter() - began)
        print(f"- Noise curve on 20 × 20, {trials} trials:", spread(times))
        with opened(server, {"model": "hopfield", "dataset": "shapes_32", "seed": 1}) as page:
            page.wait_for_timeout(1000)
            rates = [page.evaluate(WATCH) for _ in range(max(round(3 * effort), 1))]
            print(f"- Recall on 32 × 32, the slowest of {len(rates)}: {min(rates):.1f} frames/s")
