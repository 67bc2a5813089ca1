"""A real nginx with the shipped configuration, TLS and a path prefix, in front of the tests' servers."""

import os
import shutil
import ssl
import subprocess
from pathlib import Path
from string import Template

import httpx2

from tests.server import free_port, until

PROGRAM = shutil.which("nginx", path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))
SHIPPED = Path(__file__).parents[1] / "deploy/somalab.conf.template"
PREFIX = "/ann/soma"
_CERTIFICATE = (
    "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -keyout key.pem -out cert.pem"
    " -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
)


class Nginx:
    def __init__(self, folder, servers):
        self.port, self._folder, self.log = free_port(), folder, folder / "log"
        self.servers = servers
        self.origin = f"https://127.0.0.1:{self.port}"
        self.url = self.origin + PREFIX
        (folder / "tls").mkdir()
        subprocess.run(_CERTIFICATE.split(), cwd=folder / "tls", check=True, capture_output=True)
        self.trust = ssl.create_default_context(cafile=folder / "tls/cert.pem")
        shipped = Template(SHIPPED.read_text()).safe_substitute(
            SOMALAB_LISTEN=f"127.0.0.1:{self.port}", SOMALAB_ROOT_PATH=PREFIX
        )
        replicas = "".join(f"server 127.0.0.1:{server.port} fail_timeout=1s;" for server in servers)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        (folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid pid; events {}\n"
            f"http {{ access_log off; {temporary} upstream somalab {{ {replicas} }}\n{shipped} }}"
        )

    def client(self):
        return httpx2.Client(base_url=self.url, verify=self.trust, timeout=300, trust_env=False)

    def __enter__(self):
        command = [PROGRAM, "-p", self._folder, "-c", self._folder / "nginx.conf", "-e", "stderr"]
        with self.log.open("a") as log:
            self._process = subprocess.Popen(command, stdout=log, stderr=log)
        with self.client() as client:
            until(lambda: self._process.poll() is not None or client.get("/healthz").is_success)
        assert self._process.poll() is None, self.log.read_text()
        return self

    def __exit__(self, *_error):
        self._process.terminate()
        self._process.wait()
