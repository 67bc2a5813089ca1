import random

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.server import Server

HANG_SECONDS = 120  # the longest that a call may work is about a minute


@pytest.fixture(scope="package")
def lab(tmp_path_factory, server):
    """Apart from the other tests' server, which has compiled the kernels: wrong codes use up an allowance."""
    with Server(tmp_path_factory.mktemp("fuzzed")) as running:
        yield running


@pytest.fixture(scope="package")
def caller(lab):
    with lab.client() as client:
        client.timeout = HANG_SECONDS
        yield client


@pytest.fixture
def fuzz(lab, request):
    """Runs `attempt(draw, chance)` on the same cases each time. None may leave a traceback in the server's log."""

    def run(attempt, cases):
        with lab.log.open() as log:
            log.read()

            @settings(
                derandomize=True,
                max_examples=cases * request.config.getoption("--fuzz"),
                deadline=None,
                phases=[Phase.generate],
                suppress_health_check=list(HealthCheck),
            )
            @given(st.data())
            def each(data):
                # Hypothesis starts from the simplest choices, which would make every test's first case alike.
                chance = random.Random(f"{request.node.name} {data.draw(st.integers(0, 2**64))}")
                try:
                    attempt(data.draw, chance)
                finally:
                    logged = log.read()
                    assert "Traceback" not in logged, logged[-3000:]

            each()

    return run
