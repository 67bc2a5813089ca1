"""How often callers may ask, and how many sockets they may hold. Each server counts for itself."""

import ipaddress
import math
import time
from collections import Counter

from cachetools import LRUCache
from fastapi import Response
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from app.engine.messages import Refusal, _
from app.settings import ServerSettings
from app.web.access import token_of
from app.web.errors import answer
from app.web.templating import path_of

_IPV6_SUBSCRIBER_BITS = 64


def address_of(connection: HTTPConnection) -> str:
    """With IPv6, one subscriber has a whole network of addresses."""
    host = connection.client.host if connection.client else ""
    try:
        address = ipaddress.IPv6Address(host)
    except ValueError:
        return host
    return str(address.ipv4_mapped or ipaddress.ip_network((address, _IPV6_SUBSCRIBER_BITS), strict=False))


def is_free(connection: HTTPConnection) -> bool:
    """Neither counted nor behind the access code."""
    path = path_of(connection)
    return path in ("/healthz", "/readyz") or path.startswith("/static/")


class Allowance:
    """So many in a minute for each key: they may come all at once, and are given back evenly."""

    def __init__(self, per_minute: int) -> None:
        self.per_minute, self._interval = per_minute, 60 / per_minute
        self._whole_again_at = LRUCache[int, float](100_000)

    def wait(self, key: str) -> float:
        """Seconds until there is one to take."""
        return max(0, self._whole_again_at.get(hash(key), -math.inf) - time.monotonic() - 60 + self._interval)

    def take(self, key: str) -> None:
        self._whole_again_at[hash(key)] = max(self._whole_again_at.get(hash(key), 0), time.monotonic()) + self._interval


def too_many(connection: HTTPConnection, refusal: Refusal, wait: float) -> Response:
    return answer(connection, 429, refusal, {"Retry-After": str(math.ceil(wait))})


class Limits:
    def __init__(self, app: ASGIApp, settings: ServerSettings) -> None:
        self._app, self._settings = app, settings
        self._of_callers = Allowance(settings.requests_per_minute)
        self._of_addresses = Allowance(settings.address_requests_per_minute)
        self._sockets = Counter[str]()

    def _refusal(self, connection: HTTPConnection, address: str) -> Response | None:
        counted = ((self._of_callers, token_of(connection) or address), (self._of_addresses, address))
        for allowance, key in counted:
            if wait := allowance.wait(key):
                text = _("Too many requests: the limit is %(most)s a minute. Wait a moment.")
                return too_many(connection, Refusal(text, most=allowance.per_minute), wait)
        for allowance, key in counted:
            allowance.take(key)
        if connection.scope["type"] == "websocket":
            held = (self._sockets[address], self._sockets.total())
            for count, most in zip(held, (self._settings.address_sockets, self._settings.sockets), strict=True):
                if count >= most:
                    text = _("Too many live pages are open: the limit is %(most)s. Close some.")
                    return too_many(connection, Refusal(text, most=most), 3)
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or is_free(connection := HTTPConnection(scope)):
            return await self._app(scope, receive, send)
        address = address_of(connection)
        if refusal := self._refusal(connection, address):
            return await refusal(scope, receive, send)
        if scope["type"] == "http":
            return await self._app(scope, receive, send)
        self._sockets[address] += 1
        try:
            return await self._app(scope, receive, send)
        finally:
            self._sockets -= Counter([address])  # which also drops a count of nought
