"""One Jinja environment for each language."""

from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from fastapi.responses import HTMLResponse, Response
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from starlette.requests import HTTPConnection

from app.web.language import LANGUAGES, Language, language_of

THEME_COOKIE = "somalab_theme"


def folder(name: str) -> Path:
    """`static` and `templates` are inside the package once installed, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).is_dir() else package.parent / name


def _translator(language: Language) -> Callable[..., Markup]:
    """Jinja's own `_` does the same through three more calls, and every frame has dozens of words."""

    @lru_cache(maxsize=8192)
    def plain(text: str) -> Markup:
        return Markup(language.translations.gettext(text)) % {}

    return lambda text, /, **values: Markup(language.translations.gettext(text)) % values if values else plain(text)


@cache
def environment(language: Language) -> Environment:
    made = Environment(
        loader=FileSystemLoader(folder("templates")),
        extensions=["jinja2.ext.i18n"],
        # SVG too. An {% autoescape %} block is no alternative: it changes state that all threads share.
        autoescape=lambda name: not (name or "").startswith("unescaped/"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        cache_size=-1,  # a plain dict: threads queue up at the lock of a bounded cache
    )
    made.install_gettext_translations(language.translations, newstyle=True)  # type: ignore[attr-defined]
    made.filters |= {
        name: getattr(language, name) for name in ("say", "exact", "number", "fixed", "count", "percent", "tick")
    }
    made.globals.update(_=_translator(language), language=language, languages=LANGUAGES.values())
    made.globals["saver"] = vars(made.get_template("saver.html").module)["saver"]
    return made


def macros_of(template: str, language: Language) -> dict[str, Any]:
    return vars(environment(language).get_template(template).module)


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


def go_to(connection: HTTPConnection, path: str) -> Response:
    """Has htmx open another page."""
    return Response(headers={"HX-Redirect": root_of(connection) + path})


def reload_page() -> Response:
    return Response(headers={"HX-Refresh": "true"})
