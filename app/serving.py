"""Uvicorn as `somalab serve` runs it."""

import contextlib
import copy
import logging
import socket
from typing import Any

import uvicorn
from fastapi import FastAPI
from uvicorn.config import LOGGING_CONFIG
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.extensions.permessage_deflate import ServerPerMessageDeflateFactory

from app.settings import ServerSettings
from app.web.monitoring import REQUEST_LOG

MAX_SOCKET_MESSAGE = 1_000_000
_LAST_REQUESTS_SECONDS = 5


class _QuickDeflate(WebSocketsSansIOProtocol):
    """Frames compress in little over half the time of zlib's default level, and are about a tenth larger."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        quick = ServerPerMessageDeflateFactory(
            server_max_window_bits=12, client_max_window_bits=12, compress_settings={"level": 1, "memLevel": 5}
        )
        self.conn.available_extensions = [quick]


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # First, so that runs are saved whatever follows, and calls that wait for one get their answer.
        lab = self.config.app.state.lab  # type: ignore[union-attr]
        await lab.networks.close()
        await lab.experiments.close()
        await super().shutdown(sockets)


def _names_no_address(record: logging.LogRecord) -> bool:
    """Even without its access log, uvicorn writes each socket's address, which may hold a token."""
    return '"WebSocket %s"' not in str(record.msg)


def serve(app: FastAPI, settings: ServerSettings, host: str, port: int) -> bool:
    """False if it could not start."""
    logs = copy.deepcopy(LOGGING_CONFIG)
    logs["formatters"]["default"]["fmt"] = "%(asctime)s %(levelprefix)s %(message)s"
    logs["handlers"]["default"]["filters"] = [_names_no_address]
    logs["loggers"]["app"] = {"handlers": ["default"], "level": "INFO", "propagate": False}
    logs["loggers"][REQUEST_LOG.name] = {"level": "INFO" if settings.log_requests else "WARNING"}
    config = uvicorn.Config(
        app,
        host=host,
        port=port,
        root_path=settings.root_path,
        log_config=logs,
        access_log=False,
        ws=_QuickDeflate,
        ws_max_size=MAX_SOCKET_MESSAGE,
        timeout_graceful_shutdown=_LAST_REQUESTS_SECONDS,
    )
    server = _Server(config)
    with contextlib.suppress(KeyboardInterrupt):  # raised again once the server has shut down
        server.run()
    return server.started
