"""What an operator watches: health, readiness, metrics and the log of requests.

Routes are named by their patterns. An address may hold a share link's token or a class's code, so none is recorded.
"""

import contextlib
import logging
import math
import time

from fastapi import APIRouter, Request, Response
from prometheus_client import (
    CONTENT_TYPE_PLAIN_0_0_4,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.engine.messages import _
from app.lab.warmup import HOME_MODEL
from app.store.faults import Unavailable
from app.store.quota import MEGABYTE
from app.web.access import TheLab
from app.web.templating import path_of

router = APIRouter(tags=["server"])
REQUEST_LOG = logging.getLogger("app.requests")
_SECONDS = (0.005, 0.02, 0.1, 0.5, 2, 10, 60)
_ANSWERS = {"websocket.accept": 101, "websocket.close": 403}


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def gauge(name: str, meaning: str) -> Gauge:
            return Gauge(f"somalab_{name}", meaning, registry=registry)

        self.requests = Counter("somalab_requests", "Requests answered", ["route", "status"], registry=registry)
        self.seconds = Histogram(
            "somalab_request_seconds", "Time until the answer began", ["route"], registry=registry, buckets=_SECONDS
        )
        self.sockets = gauge("sockets", "Live pages connected to this server")
        self.trainings = gauge("trainings", "Networks that this server is training")
        self.database_up = gauge("database_up", "1 if the database answers")
        self.stored = gauge("stored_bytes", "What all workspaces hold")
        self.allowed = gauge("allowed_bytes", "What all workspaces may hold")


def _route(scope: Scope) -> str:
    route, method = scope.get("route"), scope.get("method", "SOCKET")
    if not route or method not in getattr(route, "methods", ["SOCKET"]):
        return "other"
    prefix = "/api" if path_of(HTTPConnection(scope)).startswith("/api/") else ""  # a route does not know its own
    return f"{method} {prefix}{route.path}"


class Watch:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        began, answered, metrics = time.monotonic(), False, self._metrics

        def record(status: int) -> None:
            nonlocal answered
            if not answered:
                answered, route, seconds = True, _route(scope), time.monotonic() - began
                metrics.requests.labels(route, status).inc()
                metrics.seconds.labels(route).observe(seconds)
                REQUEST_LOG.info("%s %s %d %.0f ms", (scope.get("client") or "-")[0], route, status, 1000 * seconds)

        async def send_watched(message: Message) -> None:
            record(message.get("status") or _ANSWERS.get(message["type"], 0))
            await send(message)

        try:
            with metrics.sockets.track_inprogress() if scope["type"] == "websocket" else contextlib.nullcontext():
                return await self._app(scope, receive, send_watched)
        except Exception:
            record(500)
            raise


@router.get("/healthz")
async def health() -> dict[str, str]:
    """The process is alive."""
    return {"status": "ok"}


@router.get("/readyz")
async def readiness(lab: TheLab) -> dict[str, str]:
    """503 while the database does not answer, or the first page's kernels are compiling."""
    await lab.storage.ping()
    if not lab.warmup.is_ready(HOME_MODEL):
        raise Unavailable(_("The server is still starting."))
    return {"status": "ready"}


@router.get("/metrics", include_in_schema=False)
async def read_metrics(request: Request, lab: TheLab) -> Response:
    metrics: Metrics = request.app.state.metrics
    try:
        stored = float(await lab.storage.used_in_all())
    except Unavailable:
        stored = math.nan
    metrics.stored.set(stored)
    metrics.database_up.set(not math.isnan(stored))
    metrics.allowed.set(lab.storage.quotas.total_mb * MEGABYTE)
    metrics.trainings.set(lab.networks.training_count)
    return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)
