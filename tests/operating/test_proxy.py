"""Two replicas behind nginx, with TLS and a path prefix, and no sticky sessions."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import yaml
from bs4 import BeautifulSoup
from prometheus_client.parser import text_string_to_metric_families
from websockets.sync.client import connect

from app.settings import ServerSettings
from tests.client import Api
from tests.nginx import PREFIX
from tests.operating.doing import XOR, live, shows

STEPS = 30


@pytest.fixture
def api(behind_nginx):
    with behind_nginx.client() as client:
        yield Api(client)


def samples(replica, name):
    with replica.client() as client:
        families = text_string_to_metric_families(client.get("/metrics").text)
    return [sample for family in families for sample in family.samples if sample.name == name]


def test_two_tabs_on_two_replicas_and_a_script_lose_no_step(behind_nginx, api):
    network = api.create(**XOR)

    def tab(page):
        for _ in range(STEPS):
            page.send(json.dumps({"do": "step"}))
        shows(page, f'id="step-now">{3 * STEPS}<')

    with (
        live(behind_nginx.url, api, network, ssl=behind_nginx.trust) as one,
        live(behind_nginx.url, api, network, ssl=behind_nginx.trust) as other,
        ThreadPoolExecutor() as pool,
    ):
        assert [samples(replica, "somalab_sockets")[0].value for replica in behind_nginx.servers] == [1, 1]
        tabs = pool.map(tab, (one, other))
        for _ in range(STEPS):
            api.post(network, "step")
        list(tabs)
    assert api.get(network)["weights"] == api.post(api.create(**XOR), "step", count=3 * STEPS)["weights"]


def test_every_address_in_every_page_has_the_prefix_and_leads_somewhere(behind_nginx, api):
    client = api.client
    assert client.post("/workspace", data={"token": api.token}).is_success
    api.create(**XOR)
    api.call("POST", "/datasets", files={"file": ("t.csv", "x,y\n1,2\n3,5\n")})
    seen, waiting = set(), [f"{PREFIX}/"]
    while waiting:
        answer = client.get(behind_nginx.origin + (address := waiting.pop()), follow_redirects=True)
        assert answer.status_code == 200, address
        if "html" not in answer.headers["content-type"]:
            continue
        for tag in BeautifulSoup(answer.text, "html.parser").find_all():
            for name, value in tag.attrs.items():
                if isinstance(value, str) and re.match(r"/\w|/$|/\?", value):
                    assert f"{value}/".startswith(f"{PREFIX}/"), f"{address} has {name}={value}"
                    kind = re.sub(r"(?<=/lessons/)[^/]+|(?<=/models/)[^/]+|[?#].*", "", value)  # one of each
                    if name in ("href", "src") and kind not in seen:
                        seen.add(kind)
                        waiting.append(value)
    assert {f"{PREFIX}/{path}" for path in ("data", "docs", "static/js/page.js")} <= seen


def test_the_cookie_is_secure_and_stays_under_the_prefix(api):
    cookie = api.client.post("/tokens").headers["set-cookie"]
    assert {"HttpOnly", "Secure", f"Path={PREFIX}"} <= set(cookie.split("; "))


def test_what_the_proxy_answers_itself(behind_nginx, api):
    client = api.client
    assert client.get(behind_nginx.origin + PREFIX).headers["location"] == f"{PREFIX}/"
    assert (
        client.get(f"{behind_nginx.url}/data".replace("https", "http")).headers["location"]
        == f"{behind_nginx.url}/data"
    )
    assert client.get("/metrics").status_code == 404


def test_a_large_file_gets_through(api):
    table = "x,y\n" + "".join(f"{n / 7},{n % 2}\n" for n in range(100_000))
    assert api.call("POST", "/datasets", files={"file": ("t.csv", table)})["row_count"] == 100_000


def test_no_log_and_no_metric_holds_a_token(behind_nginx, api):
    share = api.call("POST", f"/networks/{api.create(**XOR)['id']}/shares")
    assert share["url"].startswith(f"{behind_nginx.url}/view/shared/")
    secret = share["url"].rpartition("/")[2]
    for address in (share["url"], f"{share['url']}/no-such-page", f"/api/shared/{secret}", f"/data?token={secret}"):
        api.client.get(address)
    with connect(f"{share['url']}/live".replace("https", "wss"), ssl=behind_nginx.trust, proxy=None) as page:
        shows(page, "step-now")

    logs = "".join(path.read_text() for path in (behind_nginx.log, *(it.log for it in behind_nginx.servers)))
    counted = str([samples(replica, "somalab_requests_total") for replica in behind_nginx.servers])
    for record in (logs, counted):
        assert "GET /view/{kind}/{key}" in record
        assert "SOCKET /view/{kind}/{key}/live" in record
        assert secret not in record
        assert api.token not in record


def test_compose_publishes_one_port_holds_no_password_and_passes_every_setting_on():
    services = yaml.safe_load((Path(__file__).parents[2] / "compose.yaml").read_text())["services"]
    assert {name: it["profiles"] for name, it in services.items() if "ports" in it} == {
        "lab": [""],
        "proxy": ["cluster"],
    }
    passwords = [
        value for it in services.values() for name, value in it.get("environment", {}).items() if "PASSWORD" in name
    ]
    assert passwords == ["${SOMALAB_DATABASE_PASSWORD:-}"] * 2
    wanted = {f"SOMALAB_{name.upper()}" for name in ServerSettings.model_fields} - {"SOMALAB_DATA_DIR"}
    assert wanted <= services["replica"]["environment"].keys()
