"""One Jinja environment for each language."""

from functools import cache
from pathlib import Path
from typing import Any

from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.requests import HTTPConnection

from app.web.language import LANGUAGES, Language, language_of

THEME_COOKIE = "somalab_theme"


def folder(name: str) -> Path:
    """`static` and `templates` are inside the package once installed, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).is_dir() else package.parent / name


@cache
def environment(language: Language) -> Environment:
    made = Environment(
        loader=FileSystemLoader(folder("templates")),
        extensions=["jinja2.ext.i18n"],
        autoescape=True,  # SVG too
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.install_gettext_translations(language.translations, newstyle=True)  # type: ignore[attr-defined]
    made.filters |= {
        name: getattr(language, name) for name in ("say", "exact", "number", "fixed", "count", "percent", "tick")
    }
    made.globals.update(language=language, languages=LANGUAGES.values())
    return made


def root_of(connection: HTTPConnection) -> str:
    """The path prefix that a proxy serves the lab under."""
    return str(connection.scope.get("root_path", ""))


def path_of(connection: HTTPConnection) -> str:
    """Without the prefix."""
    return str(connection.scope["path"]).removeprefix(root_of(connection))


def page(connection: HTTPConnection, template: str, status: int = 200, **context: Any) -> HTMLResponse:
    theme = connection.cookies.get(THEME_COOKIE)
    context |= {"root": root_of(connection), "theme": theme if theme in ("light", "dark") else None}
    html = environment(language_of(connection)).get_template(template).render(context)
    return HTMLResponse(html, status, {"Cache-Control": "no-store"})
