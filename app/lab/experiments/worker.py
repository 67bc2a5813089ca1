"""How a process that trains batches begins. Heavy imports wait until it has lowered its priority."""

import gc
import multiprocessing
import os
import signal
import sys
import threading

_NICENESS = 10  # about a tenth of a core that the server also wants


def _end_with_the_server() -> None:
    server = multiprocessing.parent_process()
    assert server
    server.join()
    os._exit(0)


def prepare() -> None:
    if sys.platform != "win32":
        os.nice(_NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches this process too; the server ends it
    threading.Thread(target=_end_with_the_server, daemon=True).start()

    from threadpoolctl import threadpool_limits

    from app.lab.warmup import prepare_numba

    prepare_numba()
    threadpool_limits(1, "blas")
    gc.freeze()
