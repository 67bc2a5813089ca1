"""The formats that a network is exported in."""

from collections.abc import Callable
from dataclasses import dataclass

from fastapi import Response

from app.engine.messages import _
from app.lab.exports.graph import as_onnx, has_graph
from app.lab.exports.saving import as_json
from app.lab.exports.script import as_script
from app.lab.exports.weights import weight_sheets
from app.lab.network import Network
from app.web.downloads import as_csv, as_xlsx, download
from app.web.language import Language


@dataclass(frozen=True)
class Format:
    title: str
    use: str
    extension: str
    write: Callable[[Network, Language], bytes | str]
    suits: Callable[[Network], bool] = lambda network: True


FORMATS = {
    "json": Format(
        _("Network file"),
        _("The whole run with its data, to import in any Soma Lab"),
        "json",
        lambda network, language: as_json(network),
    ),
    "xlsx": Format(
        _("Weights as a workbook"),
        _("A tab for each layer"),
        "xlsx",
        lambda network, language: as_xlsx(weight_sheets(network), language),
    ),
    "csv": Format(
        _("Weights as text"),
        _("The same tables, with every digit"),
        "csv",
        lambda network, language: as_csv(weight_sheets(network), language),
    ),
    "python": Format(
        _("NumPy script"),
        _("A few lines of Python that give the same answers"),
        "py",
        lambda network, language: as_script(network),
    ),
    "onnx": Format(
        _("ONNX model"),
        _("For other programs to run, scaling included"),
        "onnx",
        lambda network, language: as_onnx(network),
        has_graph,
    ),
}


def exported(network: Network, name: str, language: Language) -> Response:
    """It may read checkpoints, so give a stored network through `Networks.read`."""
    kind = FORMATS[name]
    return download(kind.write(network, language), network.name or network.recipe.model, kind.extension)
