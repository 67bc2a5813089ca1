"""Keeping an analysis up with live play without slowing it."""

import time
from collections.abc import Mapping
from dataclasses import dataclass

from app.engine.messages import Message, Refusal, _
from app.lab.analyses.registry import analyse
from app.lab.analyses.report import Asked, Choice, Report
from app.lab.network import Network
from app.lab.past import Memo
from app.store.networks import Stale

_LONGEST_LIVE_SECONDS = 0.08  # anything slower would be seen as a stutter
_SHARE_OF_TIME = 0.05


@dataclass(frozen=True)
class Finding:
    report: Report | Message  # or why there is none
    choices: list[Choice]
    step: int
    epoch: int
    made_at: float = 0
    # Processor time, which a busy server does not inflate, of this one and the one before.
    costs: tuple[float, float] = (0, 0)

    @property
    def seconds(self) -> float:
        """The lesser, since a first run also loads kernels and replays the past."""
        return min(self.costs)

    @property
    def waits_for_pause(self) -> bool:
        return self.seconds > _LONGEST_LIVE_SECONDS


_FINDINGS: Memo[Finding] = Memo(200, lambda finding: 1)


def finding_for(network: Network, name: str, given: Mapping[str, str]) -> Finding:
    """The analysis of the present step or, while training goes on, a recent one."""
    key, run = (name, *sorted(given.items())), network.run
    kept = _FINDINGS.get(network, key)
    if kept and (kept.step == run.step or (network.status == "training" and kept.step < run.step and _rests(kept))):
        return kept
    asked, began = Asked(given, strict=False), time.thread_time()
    report: Report | Message
    try:
        report = analyse(network, name, asked)
    except Refusal as refusal:
        report = refusal.message
    except Stale:  # a checkpoint was dropped meanwhile, so a newer frame is on its way
        busy = Message(_("This network is being changed from elsewhere. Try again."))
        return kept or Finding(busy, [], run.step, run.epoch)
    costs = time.thread_time() - began, kept.costs[0] if kept else 0
    finding = Finding(report, asked.choices, run.step, run.epoch, time.monotonic(), costs)
    _FINDINGS.put(network, key, run.step, finding)
    return finding


def _rests(kept: Finding) -> bool:
    return kept.waits_for_pause or time.monotonic() - kept.made_at < kept.seconds / _SHARE_OF_TIME
