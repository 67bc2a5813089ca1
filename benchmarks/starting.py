"""From `somalab serve` to the first page."""

import os
import tempfile
import time
from unittest.mock import patch

from benchmarks.product import served, spread
from tests.server import Server


def seconds_to_pages():
    """Until the home page answers at all, and until it shows the lab and not a progress bar."""
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        with Server(folder) as server, server.client() as client:
            page = client.get("/").raise_for_status()
            first = time.perf_counter() - began
            while 'id="play"' not in page.text:
                page = client.get("/").raise_for_status()
            return first, time.perf_counter() - began


def first_page(effort):
    with served():  # fills the cache of kernels
        pass
    times = [seconds_to_pages()[1] for _ in range(max(round(5 * effort), 1))]
    print(f"- Start to the lab's page, on a new database: {spread(times)}; the target is 3000 ms")
    if effort >= 1:
        with tempfile.TemporaryDirectory() as empty, patch.dict(os.environ, NUMBA_CACHE_DIR=empty):
            first, lab = seconds_to_pages()
        print(f"- With no kernel compiled: a progress page after {first:.1f} s (target 3 s), the lab after {lab:.1f} s")
