"""Starts the process that compiles kernels. This module is light, so that it can start before the server's imports."""

import contextlib
import sys
from collections.abc import Iterator
from subprocess import PIPE, Popen

type Compiler = Popen[bytes]


@contextlib.contextmanager
def running_compiler() -> Iterator[Compiler]:
    """It reads a model's name from each line of its input, and repeats the line when that model is compiled."""
    with Popen([sys.executable, "-P", "-m", "app.lab.warmup"], stdin=PIPE, stdout=PIPE, bufsize=0) as process:
        try:
            yield process
        finally:
            process.kill()
