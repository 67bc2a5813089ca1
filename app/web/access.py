"""Whose request this is: a bearer token or the browser's cookie opens one workspace."""

from typing import Annotated

from fastapi import Depends, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from fastapi.security.utils import get_authorization_scheme_param
from starlette.requests import HTTPConnection

from app.engine.messages import Refusal, _
from app.lab.service import Lab
from app.web.language import Language, language_of
from app.web.templating import root_of

COOKIE = "somalab_token"
COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow


class Unauthorized(Refusal):
    """No token, or one that opens nothing."""


async def _lab(connection: HTTPConnection) -> Lab:
    return connection.app.state.lab  # type: ignore[no-any-return]


async def _language(connection: HTTPConnection) -> Language:
    return language_of(connection)


TheLab = Annotated[Lab, Depends(_lab)]
Tongue = Annotated[Language, Depends(_language)]
_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


async def _browser_workspace(connection: HTTPConnection, lab: TheLab) -> str | None:
    token = connection.cookies.get(COOKIE)
    return await lab.workspaces.opened_by(token) if token else None


async def _caller_workspace(connection: HTTPConnection, lab: TheLab, bearer: _Bearer) -> str:
    workspace = await (lab.workspaces.opened_by(bearer.credentials) if bearer else _browser_workspace(connection, lab))
    if workspace is None:
        raise Unauthorized(
            _("This needs a valid token. POST /api/workspaces gives one; send “Authorization: Bearer <token>”.")
        )
    return workspace


Workspace = Annotated[str, Depends(_caller_workspace)]
Visitor = Annotated[str | None, Depends(_browser_workspace)]  # None until the browser's first action


def token_of(connection: HTTPConnection) -> str | None:
    """Unchecked."""
    scheme, token = get_authorization_scheme_param(connection.headers.get("authorization"))
    return token if scheme.lower() == "bearer" else connection.cookies.get(COOKIE)


def set_cookie(connection: HTTPConnection, response: Response, name: str, secret: str) -> None:
    secure = connection.url.scheme == "https"  # classes often run on plain HTTP, where Secure cookies are dropped
    path = root_of(connection) or "/"  # so that it is not sent to the host's other applications
    response.set_cookie(name, secret, COOKIE_SECONDS, path=path, httponly=True, samesite="lax", secure=secure)


def remember(connection: HTTPConnection, response: Response, token: str | None) -> Response:
    """The response, which gives the browser the token if there is one."""
    if token:
        set_cookie(connection, response, COOKIE, token)
    return response


async def own_or_new(lab: Lab, visitor: str | None) -> tuple[str, str | None]:
    """The visitor's workspace; if it had to be made, also the token to `remember`."""
    return (visitor, None) if visitor else await lab.workspaces.create()
