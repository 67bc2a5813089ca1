"""The choice of language. It is kept in a cookie, not on the server."""

from fastapi import APIRouter, Response

from app.web.access import COOKIE_SECONDS
from app.web.language import COOKIE, LANGUAGES

router = APIRouter()


@router.post("/language/{tag}")
async def choose_language(tag: str) -> Response:
    response = Response(headers={"HX-Refresh": "true"})
    if tag in LANGUAGES:
        response.set_cookie(COOKIE, tag, COOKIE_SECONDS, samesite="lax")
    return response
