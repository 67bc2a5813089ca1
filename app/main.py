"""The application: the API, the pages and what they stand on."""

import contextlib
from collections.abc import AsyncIterator
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from app.compiler import running_compiler
from app.lab.service import open_lab
from app.settings import ServerSettings
from app.web import api, errors, gate, monitoring, pages
from app.web.guard import Guard
from app.web.limits import Limits
from app.web.nesting import Nesting
from app.web.signed_out import EndsWithItsToken
from app.web.templating import folder

MAX_BODY_BYTES = 50_000_000


def create_app(settings: ServerSettings | None = None) -> FastAPI:
    chosen = settings or ServerSettings()

    @contextlib.asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        started = getattr(app.state, "compiler", None)  # by `somalab serve`
        with contextlib.nullcontext(started) if started else running_compiler() as compiler:
            async with open_lab(chosen, compiler) as app.state.lab:
                yield

    app = FastAPIOffline(
        title="Soma Lab",
        version=version("somalab"),
        description=api.DESCRIPTION,
        lifespan=lifespan,
        docs_url=None,  # it still serves Swagger UI's files, for a page of our own
        redoc_url=None,
    )
    # A request meets these from the last to the first.
    app.add_middleware(EndsWithItsToken)
    app.add_middleware(Nesting)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)
    if chosen.access_code:
        app.add_middleware(gate.Gate, code=chosen.access_code.get_secret_value())
        app.include_router(gate.router)
    app.add_middleware(Limits, settings=chosen)
    app.add_middleware(Guard, max_body_size=MAX_BODY_BYTES)
    app.state.metrics = monitoring.Metrics()
    app.add_middleware(monitoring.Watch, metrics=app.state.metrics)
    errors.install(app)
    app.include_router(api.router)
    app.include_router(monitoring.router)
    app.include_router(pages.router)
    app.mount("/static", StaticFiles(directory=folder("static")), name="static")
    return app


app = create_app()
