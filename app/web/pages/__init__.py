"""The pages."""

from fastapi import APIRouter

from app.web.pages import (
    data,
    data_set,
    explorers,
    exports,
    lab,
    lessons,
    live,
    models,
    my_networks,
    preferences,
    reference,
    saving,
    units,
)
from app.web.pages.classes import routes as classes
from app.web.pages.experiments import routes as experiments
from app.web.pages.making import routes as making
from app.web.pages.onlooking import routes as onlooking
from app.web.pages.reports import routes as reports
from app.web.pages.reports import sharing
from app.web.pages.testing import upload as test_files

router = APIRouter(include_in_schema=False)
for _part in (
    lab,
    models,
    data,
    data_set,
    live,
    making,
    test_files,
    my_networks,
    preferences,
    experiments,
    explorers,
    exports,
    units,
    lessons,
    onlooking,
    saving,
    classes,
    reports,
    sharing,
    reference,
):
    router.include_router(_part.router)
