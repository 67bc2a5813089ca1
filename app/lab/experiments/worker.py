"""A process that trains batches: it reads one from its input, works on it, and writes it back with its length."""

import contextlib
import gc
import os
import pickle
import signal
import sys
from typing import BinaryIO

LENGTH_BYTES = 8
_NICENESS = 10  # about a tenth of a core that the server also wants


def _send(output: BinaryIO, content: bytes) -> None:
    output.write(len(content).to_bytes(LENGTH_BYTES) + content)
    output.flush()


def _serve(output: BinaryIO) -> None:
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a library prints would be read as a length
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches this process too; the server ends it
    if sys.platform != "win32":
        os.nice(_NICENESS)

    # Only now, so that the seconds which these take are of low priority too.
    from threadpoolctl import threadpool_limits

    from app.lab.warmup import prepare_numba

    prepare_numba()
    threadpool_limits(1, "blas")
    gc.freeze()
    _send(output, b"")
    while True:
        batch, seconds = pickle.load(sys.stdin.buffer)
        _send(output, pickle.dumps(batch.work_elsewhere(seconds)))


if __name__ == "__main__":
    server_has_gone = contextlib.suppress(EOFError, ConnectionError, pickle.UnpicklingError)
    with server_has_gone, os.fdopen(os.dup(sys.stdout.fileno()), "wb") as answers:
        _serve(answers)
