"""What the lab offers."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel

from app.data.built_in import BUILT_IN
from app.engine.model import Model
from app.engine.registry import MODELS
from app.lab.guide import advice, teaching_of
from app.web.access import Tongue
from app.web.language import Language

router = APIRouter(tags=["catalogue"])


class ModelEntry(BaseModel):
    name: str
    title: str
    summary: str
    family: str
    learning: list[str]
    suits: list[str]
    settings: dict[str, Any]
    predict_options: dict[str, Any]
    presets: dict[str, dict[str, Any]]
    examples: dict[str, dict[str, Any]]


class BuiltInEntry(BaseModel):
    name: str
    title: str
    options: dict[str, float]


def _entry(model: type[Model[Any]], language: Language) -> ModelEntry:
    schema = model.settings_class.model_json_schema()
    for setting in schema["properties"].values():
        setting.update(title=language.say(setting["title"]), description=language.say(setting["description"]))
    presets = {name: dict(settings) for name, settings in model.presets.items()}
    title, summary = language.say(model.title), language.say(model.summary)
    return ModelEntry(
        name=model.name,
        title=title,
        summary=summary,
        family=model.family,
        learning=list(teaching_of(model)),
        suits=[language.say(it.problem) for it in advice() if model.name in it.models],
        settings=schema,
        predict_options=model.options_class.model_json_schema()["properties"],
        presets=presets,
        examples={language.say(title): {"model": model.name, **recipe} for title, recipe in model.examples.items()},
    )


@router.get("/models")
async def list_models(language: Tongue) -> list[ModelEntry]:
    """Each model with the JSON Schema of its settings."""
    return [_entry(model, language) for model in MODELS.values()]


@router.get("/built-in-datasets")
async def list_built_in_datasets(language: Tongue) -> list[BuiltInEntry]:
    """The names that `dataset` takes, and each one's options with their defaults."""
    return [
        BuiltInEntry(name=name, title=language.say(entry.title), options=dict(entry.options))
        for name, entry in BUILT_IN.items()
    ]
