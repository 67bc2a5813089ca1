"""The API's reference. FastAPI's own page for it cannot be made accessible."""

from fastapi import APIRouter, Request, Response

from app.web.templating import page

router = APIRouter()


@router.get("/docs")
async def show_reference(request: Request) -> Response:
    return page(request, "reference.html")
