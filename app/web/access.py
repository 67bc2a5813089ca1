"""Whose request this is: a bearer token or the browser's cookie opens one workspace."""

from typing import Annotated

from fastapi import Depends, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.requests import HTTPConnection

from app.engine.messages import Refusal, _
from app.lab.service import Lab
from app.web.language import Language, language_of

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


def remember(connection: HTTPConnection, response: Response, token: str) -> None:
    secure = connection.url.scheme == "https"  # classes often run on plain HTTP, where Secure cookies are dropped
    response.set_cookie(COOKIE, token, COOKIE_SECONDS, httponly=True, samesite="lax", secure=secure)


async def own_or_new(lab: Lab, visitor: str | None) -> tuple[str, str | None]:
    """The visitor's workspace; if it had to be made, also the token to `remember`."""
    return (visitor, None) if visitor else await lab.workspaces.create()
