"""The pages."""

from fastapi import APIRouter

from app.web.pages import lab, live, my_networks, preferences
from app.web.pages.making import routes as making

router = APIRouter(include_in_schema=False)
for _part in (lab, live, making, my_networks, preferences):
    router.include_router(_part.router)
