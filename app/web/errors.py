"""Every failure as an RFC 9457 problem document for programs, or as a page for people."""

import json
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response, WebSocket
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.status import WS_1013_TRY_AGAIN_LATER
from starlette.websockets import WebSocketState

from app.engine.messages import Conflict, NotFound, Refusal, _
from app.lab.classes.codes import WINDOW_SECONDS, TooManyGuesses
from app.lab.intricacy import TOO_INTRICATE
from app.lab.terms import Locked
from app.lab.validation import refusal_for
from app.store.faults import NoRoom, Unavailable
from app.web.access import Unauthorized
from app.web.language import language_of
from app.web.templating import page, path_of

PROBLEM_TYPE = "application/problem+json"
_STATUS = {Unauthorized: 401, Locked: 403, NotFound: 404, Conflict: 409}
TOO_LARGE = _("The request is too large; the limit is 50 MB.")
_HTTP_ERRORS = {
    400: _("The request's body could not be read."),
    404: _("There is nothing at this address."),
    405: _("This address does not take that method."),
    413: TOO_LARGE,
    422: TOO_INTRICATE,
}
SERVER_FAULT = _("Something went wrong on the server. Your saved work is unchanged.")


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str


def is_for_programs(connection: HTTPConnection) -> bool:
    return path_of(connection).startswith(("/api", "/readyz", "/metrics"))


def answer(
    connection: HTTPConnection, status: int, refusal: Refusal, headers: Mapping[str, str] | None = None
) -> Response:
    detail = language_of(connection).say(refusal.message).encode(errors="replace").decode()
    if not is_for_programs(connection):
        fragment = "hx-request" in connection.headers
        response = page(connection, "notice.html" if fragment else "error.html", status, detail=detail)
        response.headers.update(headers or {})
        response.headers.update({"HX-Retarget": "#notice", "HX-Reswap": "outerHTML"} if fragment else {})
        return response
    problem = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail).model_dump() | refusal.details
    challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    body = json.dumps(problem, default=language_of(connection).say)  # details may hold messages
    return Response(body, status, {**(headers or {}), **challenge}, PROBLEM_TYPE)


def answer_fault(connection: HTTPConnection, fault: Unavailable) -> Response:
    refusal = Refusal(fault.message.text, **fault.message.values)
    if isinstance(fault, NoRoom):
        return answer(connection, 507, refusal)
    return answer(connection, 503, refusal, {"Retry-After": "2"})


def _invalid(error: RequestValidationError) -> Refusal:
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        return Refusal(_("The body is not valid JSON: see character %(place)s."), place=first["loc"][-1])
    if isinstance(first.get("input"), bytes):
        return Refusal(_("Send the body as JSON, with the header “Content-Type: application/json”."))
    return refusal_for([{**first, "loc": first["loc"][1:]}])


def install(app: FastAPI) -> None:
    @app.exception_handler(Refusal)
    async def refused(request: Request, refusal: Refusal) -> Response:
        return answer(request, _STATUS.get(type(refusal), 422), refusal)

    @app.exception_handler(TooManyGuesses)
    async def guessing(request: Request, refusal: TooManyGuesses) -> Response:
        return answer(request, 429, refusal, {"Retry-After": str(WINDOW_SECONDS)})

    @app.exception_handler(Unavailable)
    async def unavailable(connection: HTTPConnection, fault: Unavailable) -> Response | None:
        if not isinstance(connection, WebSocket):
            return answer_fault(connection, fault)
        if WebSocketState.DISCONNECTED not in (connection.client_state, connection.application_state):
            await connection.close(WS_1013_TRY_AGAIN_LATER)  # the page then connects again
        return None

    @app.exception_handler(ClientDisconnect)
    async def abandoned(_request: Request, _error: ClientDisconnect) -> Response:
        return Response(status_code=400)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        return answer(request, 422, _invalid(error))

    @app.exception_handler(HTTPException)
    async def unservable(request: Request, error: HTTPException) -> Response:
        refusal = Refusal(_HTTP_ERRORS.get(error.status_code, _HTTP_ERRORS[400]))
        return answer(request, error.status_code, refusal, error.headers)

    @app.exception_handler(Exception)
    async def broken(request: Request, _error: Exception) -> Response:
        return answer(request, 500, Refusal(SERVER_FAULT))
