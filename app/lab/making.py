"""From a set that was just made to a network on it."""

import numpy as np

from app.data.choice import DataChoice, DataOptions
from app.data.dataset import Dataset
from app.engine.memories.forms import low_of
from app.engine.messages import Refusal
from app.engine.registry import MODELS
from app.lab.dataset_records import StoredSet
from app.lab.network import Network
from app.lab.requests import Edit, NewNetwork
from app.lab.service import Lab
from app.lab.warmup import HOME_MODEL


async def switch_to(lab: Lab, workspace: str, network_id: str, stored: StoredSet) -> None:
    """With the network's split and window as they were. If it refuses the set, the set is not kept."""

    def edit(network: Network) -> Edit:
        options = network.recipe.dataset.model_dump(include={*DataOptions.model_fields, *stored.options})
        return Edit(dataset=DataChoice(name=stored.id, **options))

    try:
        await lab.networks.edit(workspace, network_id, edit)
    except Refusal:
        await lab.datasets.delete(workspace, stored.id)
        raise


def _untaught(patterns: bool) -> list[str]:
    """The models that need no targets, with those that suit the rows first."""
    family = "memories" if patterns else "self_organising"
    names = [name for name, model in MODELS.items() if model.targets == "none"]
    return sorted(names, key=lambda name: MODELS[name].family != family)


def likely_model(dataset: Dataset | None) -> str:
    if dataset is None or dataset.targets.values.size:
        return HOME_MODEL
    return _untaught(patterns=bool(np.isin(dataset.inputs, (low_of(dataset.inputs), 1)).all()))[0]


async def model_for(lab: Lab, workspace: str, stored: StoredSet, preferred: str | None) -> str:
    """The first model that takes the set. If none does, the set is not kept."""
    untaught, refusals = _untaught(patterns=stored.layout.picture is not None), []
    for name in dict.fromkeys([preferred if preferred in MODELS else HOME_MODEL, HOME_MODEL, *untaught]):
        try:
            await lab.networks.draft(NewNetwork(model=name, dataset=stored.id), workspace)
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            return name
    await lab.datasets.delete(workspace, stored.id)
    raise refusals[0]
