"""Gathering what a report needs, for the pages and the API alike."""

import contextlib
from dataclasses import replace

from app.engine.messages import NotFound
from app.lab.network import Network
from app.lab.service import Lab
from app.web.language import Language
from app.web.pages.bench import Bench
from app.web.pages.reports.document import Document
from app.web.pages.reports.of_experiment import ExperimentChoices, ExperimentReport
from app.web.pages.reports.of_network import NetworkChoices, NetworkReport
from app.web.pages.testing.sets import TestSet


async def network_report(
    lab: Lab, holder: str, network_id: str, reader: str | None, choices: NetworkChoices, language: Language
) -> Document:
    """`holder` is the network's workspace. Test sets and their names come only from the reader's."""
    view, own_sets, test = choices.as_view(), await lab.datasets.names(reader), None
    with contextlib.suppress(NotFound):  # it may have been deleted since the address was made
        test = TestSet(await lab.datasets.table(reader, choices.test)) if reader and choices.test else None

    def write(network: Network) -> Document:
        at_rest = replace(network, status="ready") if network.status == "training" else network
        return NetworkReport(Bench((at_rest,), language, "", view, test=test, own_sets=own_sets), choices).document()

    return await lab.networks.read(holder, network_id, write)


async def experiment_report(
    lab: Lab, workspace: str, experiment_id: str, choices: ExperimentChoices, language: Language
) -> Document:
    set_names = dict(await lab.datasets.names(workspace))
    return await lab.experiments.read(
        workspace, experiment_id, lambda results: ExperimentReport(results, choices, set_names, language).document()
    )
