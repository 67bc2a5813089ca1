"""Many runs of one recipe, and what they come to."""

from collections import Counter
from typing import Annotated, Any, Self, get_args

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from app.data.prepared import metric_name
from app.engine.messages import Message, Refusal, _
from app.engine.stopping import StopReason
from app.lab.experiments.requests import ExperimentEdit, NewExperiment, Success
from app.lab.experiments.results import FAILURES, ExperimentStatus, Group, Results, succeeds
from app.lab.experiments.statistics import Rate, Spread
from app.lab.experiments.trial import Trial, TrialStatus, forecasts
from app.lab.forecasting import Horizon, forecast
from app.web.access import TheLab, Tongue, Workspace
from app.web.api import examples
from app.web.api.networks import History, Wait
from app.web.api.state import Present, State
from app.web.api.testing import ForecastResult, TestResult, forecast_of, result_of
from app.web.downloads import MEDIA_TYPES, TableFormat, download_tables
from app.web.pages.experiments.sections import all_tables
from app.web.pages.experiments.showing import Part, Showing, View
from app.web.pages.saving import MOST_CELLS

router = APIRouter(prefix="/experiments", tags=["experiments"])
_Offset = Annotated[int, Query(ge=0, le=10**9)]
_Limit = Annotated[int, Query(ge=1, le=1000)]


class Started(BaseModel):
    id: str
    status: ExperimentStatus


class Listed(Started):
    name: str
    created_at: float
    model: str
    dataset: str
    varied: list[str]
    done: int
    total: int

    @classmethod
    def of(cls, row: Any, **more: Any) -> Self:
        known = {"id": row.id, "status": row.status, "name": row.name, "created_at": row.created_at, "done": row.done}
        return cls(**known | row.summary | more)


class GroupSummary(BaseModel):
    varied: dict[str, Any]
    statuses: dict[TrialStatus, int]
    success: Annotated[Rate | None, Field(description="With Wilson's 95% interval.")]
    figures: dict[str, Spread]

    @classmethod
    def of(cls, group: Group, results: Results) -> Self:
        figures = {name: spread for name in results.figures if (spread := group.spread(name))}
        statuses = Counter(trial.status for trial in group.trials)
        return cls(varied=group.varied, statuses=statuses, success=group.rate, figures=figures)


class Experiment(Listed):
    progress: Annotated[float, Field(description="From 0 to 1.")]
    failure: str | None
    network: dict[str, Any]
    repeats: int
    vary: dict[str, list[Any]]
    paired: bool
    success: Success
    summary: Annotated[GroupSummary, Field(description="Of all the trials that have ended.")]
    cells: list[GroupSummary]


class TrialSummary(BaseModel):
    number: Annotated[int, Field(description="From 1, cell after cell.")]
    seed: int
    varied: dict[str, Any]
    settings: Annotated[dict[str, Any], Field(description="All that were in force.")]
    epoch: int
    step: int
    status: TrialStatus
    stopped_by: StopReason | None
    metrics: dict[str, float]
    figures: Annotated[dict[str, float], Field(description="On the test table, or else on the test rows.")]
    seconds: Annotated[float, Field(description="Processor time. Runs that train side by side share theirs.")]
    success: bool

    @classmethod
    def of(cls, trial: Trial, results: Results, **more: Any) -> Self:
        cell, seed = results.cell_of(trial.number), results.plan.seed_of(trial.number)
        known = {"seed": seed, "varied": cell.varied, "settings": cell.settings}
        return cls(**vars(trial) | known | more, success=succeeds(trial, results.success))


class Trials(BaseModel):
    total: Annotated[int, Field(description="How many have ended.")]
    trials: list[TrialSummary]


class WholeTrial(TrialSummary):
    first_weights: dict[str, list[Any]]
    weights: dict[str, list[Any]]
    history: History
    test: Annotated[TestResult, Field(description="On the test table, else the test rows, else the training rows.")]
    forecast: Annotated[ForecastResult | None, Field(description="Of a time series, from its own past values.")]


@router.post("", status_code=202)
async def create_experiment(
    request: Annotated[NewExperiment, examples.NEW_EXPERIMENT],
    lab: TheLab,
    workspace: Workspace,
    wait: Annotated[Wait, Query()] = 0,
) -> Started:
    experiment_id = await lab.experiments.create(workspace, request)
    status = await lab.experiments.status(workspace, experiment_id, wait) if wait else "running"
    return Started.model_validate({"id": experiment_id, "status": status})


@router.get("")
async def list_experiments(
    lab: TheLab, workspace: Workspace, offset: _Offset = 0, limit: _Limit = 1000
) -> list[Listed]:
    """Newest first."""
    return [Listed.of(row) for row in await lab.experiments.newest(workspace, offset, limit)]


@router.get("/{experiment_id}")
async def get_experiment(
    experiment_id: str, lab: TheLab, workspace: Workspace, language: Tongue, wait: Annotated[Wait, Query()] = 0
) -> Experiment:
    def described(results: Results) -> Experiment:
        plan, failure = results.plan, results.row.failure
        return Experiment.of(
            results.row,
            done=len(results.trials),
            progress=results.progress,
            failure=failure and language.say(FAILURES[failure]),
            network=plan.network.model_dump(exclude_unset=True),
            repeats=plan.repeats,
            vary=plan.vary,
            paired=plan.paired,
            success=results.success,
            summary=GroupSummary.of(results.whole, results),
            cells=[GroupSummary.of(cell, results) for cell in results.cells],
        )

    if wait:
        await lab.experiments.status(workspace, experiment_id, wait)
    return await lab.experiments.read(workspace, experiment_id, described)


@router.patch("/{experiment_id}")
async def edit_experiment(
    experiment_id: str,
    edit: Annotated[ExperimentEdit, examples.EXPERIMENT_EDIT],
    lab: TheLab,
    workspace: Workspace,
    language: Tongue,
) -> Experiment:
    await lab.experiments.edit(workspace, experiment_id, edit)
    return await get_experiment(experiment_id, lab, workspace, language)


@router.post("/{experiment_id}/cancel")
async def cancel_experiment(experiment_id: str, lab: TheLab, workspace: Workspace, language: Tongue) -> Experiment:
    """The trials that have ended are kept."""
    await lab.experiments.cancel(workspace, experiment_id)
    return await get_experiment(experiment_id, lab, workspace, language)


@router.delete("/{experiment_id}", status_code=204)
async def delete_experiment(experiment_id: str, lab: TheLab, workspace: Workspace) -> None:
    await lab.experiments.delete(workspace, experiment_id)


@router.get(
    "/{experiment_id}/export",
    response_class=Response,
    responses={200: {"content": {MEDIA_TYPES[kind]: {} for kind in get_args(TableFormat)}}},
)
async def export_experiment(
    experiment_id: str,
    lab: TheLab,
    workspace: Workspace,
    language: Tongue,
    kind: Annotated[TableFormat, Query(alias="format")] = "xlsx",
    runs: Annotated[str, Query(max_length=200, description="Such as `1, 2, 7-9`. Left out, all.")] = "",
    part: Annotated[Part | None, Query(description="The rows that the runs answer to.")] = None,
    table: Annotated[str | None, Query(max_length=20, description="Only this one, such as `runs`.")] = None,
) -> Response:
    """The page's tables. Those with a column for each run have the first 50 of `runs`, or ten if they are long."""

    def written(results: Results) -> Response:
        tables = all_tables(Showing(results, language, View(runs=runs, part=part), MOST_CELLS))
        if table and table not in (keys := [it.key for it in tables]):
            raise Refusal(_("%(field)s is not known. Choose from %(names)s."), field=table, names=", ".join(keys))
        tables = [it for it in tables if table in (None, it.key)]
        return download_tables(tables, results.row.name or language.say(_("Experiment")), kind, language)

    return await lab.experiments.read(workspace, experiment_id, written)


@router.get("/{experiment_id}/trials")
async def list_trials(
    experiment_id: str, lab: TheLab, workspace: Workspace, offset: _Offset = 0, limit: _Limit = 1000
) -> Trials:
    """Those that have ended, by number."""

    def listed(results: Results) -> Trials:
        chosen = results.trials[offset : offset + limit]
        return Trials(total=len(results.trials), trials=[TrialSummary.of(trial, results) for trial in chosen])

    return await lab.experiments.read(workspace, experiment_id, listed)


@router.get("/{experiment_id}/trials/{number}")
async def get_trial(experiment_id: str, number: int, lab: TheLab, workspace: Workspace) -> WholeTrial:
    def whole(results: Results) -> WholeTrial:
        outcome = results.outcomes([results.trial(number)])[0]
        network, curve = outcome.network, results.curves([number])[number]
        columns = ["epoch", *(metric_name(part, "error") for part in network.run.examples.parts)]
        goes_on = forecasts(network.data.split)
        return WholeTrial.of(
            outcome.trial,
            results,
            first_weights={name: array.tolist() for name, array in outcome.first_weights.items()},
            weights={name: array.tolist() for name, array in network.run.weights.items()},
            history=dict(zip(columns, curve.T.tolist(), strict=True)),
            test=result_of(outcome.answers(), []),
            forecast=forecast_of(forecast(network, Horizon(), outcome.test)) if goes_on else None,
        )

    return await lab.experiments.read(workspace, experiment_id, whole)


@router.post("/{experiment_id}/trials/{number}/open", status_code=201)
async def open_trial(
    experiment_id: str,
    number: int,
    lab: TheLab,
    workspace: Workspace,
    language: Tongue,
    present: Present,
    wait: Annotated[Wait, Query()] = 30,
) -> State:
    """Makes the trial a network of its own, and trains it again to the same end."""
    name = language.say(Message(_("Run %(number)s"), {"number": number}))
    return await present(await lab.experiments.open_trial(workspace, experiment_id, number, name, wait))
