"""Measure the lab's speed. With no selection, runs them all."""

import argparse
import os
import platform
import subprocess
import sys
from importlib import import_module
from pathlib import Path

# Each is "module:function". Modules are imported late, because the peers must be pinned to one core first.
SELECTIONS = {
    "online": "peers:online",
    "batches": "peers:batches",
    "seeds": "seeds:seeds",
    "kohonen": "maps:kohonen",
    "step": "product:one_step",
    "train": "product:training",
    "live": "page:live",
    "experiment": "experiments:thousand_trainings",
    "rewind": "product:rewinding",
    "memories": "memories:memories",
    "read": "reading:large_file",
    "class": "classroom:whole_class",
    "crowd": "classroom:overload",
    "huge": "classroom:beside_huge_jobs",
    "wall": "wall:live_wall",
    "models": "wide:models",
    "growth": "wide:growth",
    "start": "starting:first_page",
}


def processor() -> str:
    info = Path("/proc/cpuinfo")
    names = [line for line in info.read_text().splitlines() if "model name" in line] if info.exists() else []
    return names[0].partition(": ")[2] if names else platform.processor()


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("selections", nargs="*", metavar="selection", help=", ".join(SELECTIONS))
    parser.add_argument("--quick", action="store_true", help="a tenth of the work: checks that it runs")
    arguments = parser.parse_args()
    chosen = arguments.selections or list(SELECTIONS)
    for name in set(chosen) - SELECTIONS.keys():
        parser.error(f"there is no selection {name}; choose from {', '.join(SELECTIONS)}")

    if len(chosen) > 1:  # a process each, so that none inherits another's pinning or threads
        for name in chosen:
            subprocess.run([sys.executable, "-m", "benchmarks", name, *["--quick"] * arguments.quick], check=True)
        return
    for setting in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):  # would hold the peers' BLAS back
        os.environ.pop(setting, None)
    print(f"\n## {chosen[0]} ({processor()}, {os.cpu_count()} cores, Python {platform.python_version()})\n", flush=True)
    module, function = SELECTIONS[chosen[0]].split(":")
    if module in ("peers", "seeds", "maps"):
        # XLA compiles only the tiniest loops as one function unless told to; this triples JAX's on-line speed.
        os.environ.setdefault(
            "XLA_FLAGS", "--xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=1000000"
        )
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    getattr(import_module(f"benchmarks.{module}"), function)(0.1 if arguments.quick else 1.0)


main()
