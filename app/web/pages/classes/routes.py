"""All the routes of classes."""

from fastapi import APIRouter

from app.web.pages.classes import assignment, classroom, entering, setting, wall

router = APIRouter()
for _part in (entering, classroom, setting, assignment, wall):
    router.include_router(_part.router)
