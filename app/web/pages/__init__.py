"""The pages."""

from fastapi import APIRouter

from app.web.pages import lab, live, my_networks, preferences

router = APIRouter(include_in_schema=False)
for _part in (lab, live, my_networks, preferences):
    router.include_router(_part.router)
