"""The access code. With one set, a caller needs it, or else a token of a workspace that exists already."""

import hashlib
import hmac
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from app.engine.messages import Refusal, _
from app.store.faults import Unavailable
from app.web.access import set_cookie, token_of
from app.web.errors import answer, answer_fault, is_for_programs
from app.web.language import language_of
from app.web.limits import Allowance, address_of, is_free, too_many
from app.web.templating import page, path_of, reload_page

router = APIRouter(include_in_schema=False)
COOKIE, HEADER = "somalab_access", "x-access-code"
WRONG_CODES_PER_MINUTE = 120  # two slips for each of a class
_WRONG = _("That is not this server's access code.")


def _pass_for(code: str, encoding: str = "utf-8") -> str:
    """What a browser keeps in the code's place."""
    return hashlib.sha256(b"somalab access " + code.encode(encoding, "replace").strip()).hexdigest()


class Gate:
    def __init__(self, app: ASGIApp, code: str) -> None:
        self._app, self._pass = app, _pass_for(code)
        self._wrong_codes = Allowance(WRONG_CODES_PER_MINUTE)

    def _check(self, connection: HTTPConnection, offered: str) -> Response | None:
        """A guesser who has used up the allowance learns nothing more, even by guessing right."""
        address = address_of(connection)
        if wait := self._wrong_codes.wait(address):
            return too_many(connection, Refusal(_("Too many wrong access codes. Wait a moment.")), wait)
        if hmac.compare_digest(offered.encode(), self._pass.encode()):
            return None
        self._wrong_codes.take(address)
        return self._ask(connection, _WRONG)

    @staticmethod
    def _ask(connection: HTTPConnection, complaint: str = "") -> Response:
        if is_for_programs(connection):
            needed = _("This server needs its access code. Send “X-Access-Code: <code>” with POST /api/workspaces.")
            return answer(connection, 401, Refusal(_WRONG if complaint and HEADER in connection.headers else needed))
        if path_of(connection) == "/access":
            return page(connection, "gate/complaint.html", 403, complaint=language_of(connection).say(complaint))
        response = page(connection, "gate/page.html", 403)
        response.headers["HX-Refresh"] = "true"
        return response

    def enter(self, request: Request, code: str) -> Response:
        if refusal := self._check(request, _pass_for(code)):
            return refusal
        response = reload_page()
        set_cookie(request, response, COOKIE, self._pass)
        return response

    async def _refusal(self, connection: HTTPConnection) -> Response | None:
        token, workspaces = token_of(connection), connection.app.state.lab.workspaces
        if token and path_of(connection) != "/api/workspaces" and await workspaces.opened_by(token):
            return None
        code = connection.headers.get(HEADER)  # its bytes, read as Latin-1
        offered = _pass_for(code, "latin-1") if code else connection.cookies.get(COOKIE)
        return self._check(connection, offered) if offered else self._ask(connection)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or is_free(connection := HTTPConnection(scope)):
            return await self._app(scope, receive, send)
        path = path_of(connection)
        if path == "/access" or path.startswith("/language/"):
            scope["gate"] = self
            return await self._app(scope, receive, send)
        try:
            refusal = await self._refusal(connection)
        except Unavailable as fault:
            refusal = answer_fault(connection, fault)
        return await (refusal or self._app)(scope, receive, send)


@router.post("/access")
async def enter(request: Request, code: Annotated[str, Form()] = "") -> Response:
    gate: Gate = request.scope["gate"]
    return gate.enter(request, code)
