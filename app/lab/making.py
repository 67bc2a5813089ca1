"""From a set that was just made to a network on it."""

from app.data.choice import DataChoice, DataOptions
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


async def model_for(lab: Lab, workspace: str, stored: StoredSet, preferred: str | None) -> str:
    """The first model that takes the set. If none does, the set is not kept."""
    family, refusals = "memories" if stored.layout.picture else "self_organising", []
    untaught = [name for name, model in MODELS.items() if model.targets == "none"]
    untaught.sort(key=lambda name: MODELS[name].family != family)
    for name in dict.fromkeys([preferred if preferred in MODELS else HOME_MODEL, HOME_MODEL, *untaught]):
        try:
            await lab.networks.draft(NewNetwork(model=name, dataset=stored.id), workspace)
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            return name
    await lab.datasets.delete(workspace, stored.id)
    raise refusals[0]
