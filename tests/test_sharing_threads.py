"""One user's long work must not hold up another's. Nothing here is timed: jobs wait on events."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from app import courtesy
from app.lab import notebook, right_of_way
from app.lab.lane import Lane
from app.lab.threads import Threads
from app.web.language import ENGLISH
from app.web.pages import frames
from app.web.pages.bench import Bench
from app.web.pages.layouts import LAYOUTS
from app.web.templating import environment, folder


def run(main):
    # On a thread of its own: once a browser test has run, Playwright's loop occupies the main one.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, asyncio.wait_for(main(), 60)).result()


def test_a_lane_gives_each_job_its_own_result_or_error():
    async def main():
        lane = Lane("test", 1)
        results = await asyncio.gather(*(lane.run(lambda n=n: 12 // n) for n in range(4)), return_exceptions=True)
        lane.close()
        return results

    error, *results = run(main)
    assert isinstance(error, ZeroDivisionError)
    assert results == [12, 6, 4]


def test_frames_stand_back_for_a_step_but_not_for_a_flood_of_them(monkeypatch):
    monkeypatch.setattr(right_of_way, "_BRIEF_SECONDS", 60)
    monkeypatch.setattr(right_of_way, "_MOST_SAVED_SECONDS", 0)
    monkeypatch.setattr(right_of_way, "_SHARE", 1e-9)
    way = right_of_way.RightOfWay()
    with ThreadPoolExecutor(1) as lane:

        def step(patience):
            frame = lane.submit(way.stand_back)
            return frame, bool(wait([frame], patience).done)

        frame, drawn_meanwhile = way.given_to(lambda: step(0.5))
        assert not drawn_meanwhile
        frame.result(30)
        assert way.given_to(lambda: step(30))[1]


@pytest.mark.parametrize("kind", ["train", "play", "answer"])
def test_one_workspace_s_stuck_jobs_do_not_stop_another_s(kind):
    async def main():
        threads, release = Threads(), threading.Event()
        ask = {
            "train": lambda whose, work: threads.train(whose, lambda _seconds: work()),
            "play": threads.play,
            "answer": lambda whose, work: threads.answer(work, whose),
        }[kind]
        stuck = [asyncio.ensure_future(ask("greedy", release.wait)) for _ in range(50)]
        try:
            await asyncio.sleep(0)
            assert await ask("modest", lambda: "done") == "done"
            assert not any(job.done() for job in stuck)
        finally:
            release.set()
        assert await asyncio.gather(*stuck) == [True] * 50
        threads.close()

    run(main)


def test_everyone_s_beat_slows_alike_as_pages_join():
    async def main():
        threads, pages = Threads(), [object() for _ in range(140)]
        alone = threads.beat
        await asyncio.gather(*(threads.play("class", int, page) for page in pages))
        threads.close()
        return alone, threads.beat

    assert run(main) == (1 / 50, 1 / 5)


@pytest.mark.parametrize(("gives_way", "rest_per_second"), [(True, 9), (False, 9), (True, 0)])
def test_long_work_pays_its_rest_once_whether_on_the_way_or_at_the_end(monkeypatch, gives_way, rest_per_second):
    worked, slept = [], []
    clock = {"thread_time": lambda: sum(worked), "monotonic": lambda: sum(worked + slept), "sleep": slept.append}
    monkeypatch.setattr(courtesy, "time", type("Clock", (), clock))

    def work():
        for _item in (courtesy.giving_way if gives_way else iter)(range(1000)):
            worked.append(0.001)

    _result, owed = courtesy.courteously(work, rest_per_second)
    assert sum(slept) + owed == pytest.approx(rest_per_second * (1 - 0.04))
    assert owed < 0.03 if gives_way else not slept


def test_in_a_crowd_costly_panels_wait_and_a_pause_brings_them_up_to_date(monkeypatch):
    now, readings = [0.0], iter(range(10**6))
    clock = {"perf_counter": lambda: now[0] + next(readings) / 2000}
    monkeypatch.setattr(frames, "time", type("Clock", (), clock))
    network, page = notebook.create(model="mlp", dataset="spiral", seed=1), frames.Frames(ENGLISH)

    def redrawn(players):
        sent = page.changes(LAYOUTS["lab"](Bench((network,), ENGLISH, "")), players)
        return {panel for panel in ("progress", "plot", "drawing", "tab") if f'hx-target="#{panel}' in sent}

    assert len(redrawn(60)) == 4
    notebook.step(network, unit="epoch", count=50)
    now[0] += 0.1
    assert redrawn(60) == {"progress", "plot"}
    assert redrawn(0) == {"drawing", "tab"}
    assert redrawn(0) == set()


def test_only_the_unescaped_folder_goes_unescaped():
    """An autoescape block would switch escaping for every thread that is drawing the same template."""
    assert [path for path in folder("templates").rglob("*.*") if "autoescape" in path.read_text("utf-8")] == []
    escapes = environment(ENGLISH).autoescape
    assert escapes("figures/topology.svg") and escapes(None) and not escapes("unescaped/topology.svg")
