"""The choice of language. It is kept in a cookie, not on the server."""

from fastapi import APIRouter, Response

from app.web.access import COOKIE_SECONDS
from app.web.language import COOKIE, LANGUAGES
from app.web.templating import reload_page

router = APIRouter()


@router.post("/language/{tag}")
async def choose_language(tag: str) -> Response:
    response = reload_page()
    if tag in LANGUAGES:
        response.set_cookie(COOKIE, tag, COOKIE_SECONDS, samesite="lax")
    return response
