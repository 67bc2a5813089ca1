"""The numbers of the explorer pages."""

from typing import Annotated

from fastapi import APIRouter, Query

from app.lab.explorers.activations import ActivationKnobs
from app.lab.explorers.neuron import NeuronKnobs
from app.lab.explorers.registry import explore
from app.web.access import TheLab, Tongue
from app.web.api.reports import ReportShown, shown

router = APIRouter(prefix="/explore", tags=["analysis"])


@router.get("/activations")
async def activations(knobs: Annotated[ActivationKnobs, Query()], lab: TheLab, language: Tongue) -> ReportShown:
    """An activation function, its derivative, and its tangent at a point. Needs no token."""
    return shown(await explore(lab, "activations", knobs), language)


@router.get("/neuron")
async def neuron(knobs: Annotated[NeuronKnobs, Query()], lab: TheLab, language: Tongue) -> ReportShown:
    """200 ms of a leaky integrate-and-fire neuron, its firing rate, and the threshold unit. Needs no token."""
    return shown(await explore(lab, "neuron", knobs), language)
