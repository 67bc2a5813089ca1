"""A real `somalab serve` process, for tests and benchmarks that need sockets, a browser or a crash."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx2

from app.settings import ServerSettings
from app.store.database import connect

START_SECONDS = 60
_ROOT = Path(__file__).parents[1]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def until(condition, seconds=200):
    """Gives what the condition gives once that is true. A server that is not listening yet counts as false."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with contextlib.suppress(httpx2.TransportError):
            if found := condition():
                return found
        time.sleep(0.05)
    raise TimeoutError


class Server:
    """Keeps its address when it is started again. As a context manager, it starts and stops."""

    def __init__(self, data_dir, **settings):
        self.data_dir = Path(data_dir)
        self.database_url = (
            settings.get("database_url") or ServerSettings(data_dir=data_dir, database_url=None).prepare_database_url()
        )
        settings |= {"data_dir": data_dir, "database_url": self.database_url}
        self.environment = os.environ | {f"SOMALAB_{name.upper()}": str(value) for name, value in settings.items()}
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.data_dir / "server.log"
        self.process = None

    def command(self, *arguments):
        """Runs another `somalab` command on this server's database."""
        command = [sys.executable, "-m", "app", *map(str, arguments)]
        return subprocess.run(command, cwd=_ROOT, env=self.environment, capture_output=True, text=True, input="")

    def launch(self):
        self.data_dir.mkdir(parents=True, exist_ok=True)
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "app", "serve", "--port", str(self.port)],
                cwd=_ROOT,
                env=self.environment,
                stdout=log,
                stderr=log,
                start_new_session=True,  # so that `kill` also reaches its compiling subprocess
            )

    def start(self):
        self.launch()
        deadline = time.monotonic() + START_SECONDS
        with self.client() as client:
            while self.process.poll() is None and time.monotonic() < deadline:
                with contextlib.suppress(httpx2.TransportError):
                    client.get("/healthz").raise_for_status()
                    return self
                time.sleep(0.05)
        self.kill()
        raise RuntimeError(f"The server did not start:\n{self.log.read_text()}")

    def client(self):
        """Its timeout allows for a first request that waits for the kernels to compile."""
        return httpx2.Client(base_url=self.url, timeout=300, trust_env=False)

    def query(self, sql):
        database = connect(self.database_url)
        try:
            with database.begin() as connection:
                result = connection.exec_driver_sql(sql)
                return result.all() if result.returns_rows else None
        finally:
            database.dispose()

    def kill(self):
        """As `kill -9`: the server gets no chance to save."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(30)
        except subprocess.TimeoutExpired:
            self.kill()
            raise

    def __enter__(self):
        return self.start()

    def __exit__(self, *_error):
        self.stop()
