"""A PostgreSQL server of the tests' own, in a temporary folder and on a free port."""

import getpass
import hashlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import psycopg

from tests.server import free_port


def programs():
    """Debian keeps the server's programs off the PATH."""
    on_path = shutil.which("initdb")
    found = [Path(on_path).resolve()] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return found[-1].parent if found else None


class PostgreSQL:
    def __init__(self):
        self.port = free_port()
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        self._folder = Path(tempfile.mkdtemp(prefix="somalab-postgresql-"))
        self._made = set()

    def _run(self, program, *arguments):
        command = [programs() / program, "--pgdata", self._folder, *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k {self._folder} -c max_connections=300"
        self._run("pg_ctl", "start", "--wait", "--log", self._folder / "log", "--options", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode", "fast")

    def url_for(self, folder):
        """The database that stands in for a data folder."""
        server, name = f"postgresql://lab@127.0.0.1:{self.port}", "lab_" + hashlib.sha1(bytes(folder)).hexdigest()
        if name not in self._made:
            with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
                connection.execute(f"CREATE DATABASE {name}")
            self._made.add(name)
        return f"{server}/{name}"

    def __enter__(self):
        shutil.chown(self._folder, self._user or getpass.getuser())
        self._run("initdb", "--username", "lab", "--auth", "trust", "--encoding", "UTF8", "--locale", "C", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_error):
        self.stop()
        shutil.rmtree(self._folder)
