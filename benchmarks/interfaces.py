"""Times each command, and each page action in a real browser, with peak memory.

Arguments choose among: sample, gowalla, enlarged, start. With none, all run.
"""

import os
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from playwright.sync_api import Browser

from benchmarks.browser import SAUNTER, Visitor, chromium, dashboard
from benchmarks.datasets import enlarged_sources, public_sources
from benchmarks.drawing import seconds_to_drawn
from benchmarks.journeys import upload
from benchmarks.measure import megabytes, print_table, timed
from engine.intake import Sources, sample_sources
from engine.study import open_study

PARTS = ("sample", "gowalla", "enlarged", "start")
QUERIES = 1000
TOPICS = ("Who", "Movement", "Districts", "Change", "Crowding", "A site", "Behaviour")


def main(args: list[str]) -> dict[str, object]:
    parts = args or PARTS
    figures: dict[str, object] = {}
    with TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        inputs: dict[str, Callable[[], Sources]] = {
            "sample": sample_sources,
            "gowalla": partial(public_sources, "gowalla-new-york"),
            "enlarged": partial(enlarged_sources, folder),
        }
        for part in parts:
            if part == "start":
                rows = dict(_starts(browser, folder))
            else:
                sources = inputs[part]()
                evaluates = part != "enlarged"  # seven fits of that city take minutes
                rows = dict(_commands(sources, folder, evaluates))
                rows |= _actions(browser, sources, evaluates)
            print_table(part, pd.Series(rows).to_frame("value"))
            figures[part] = {label: round(value, 2) for label, value in rows.items()}
    return figures


def _arguments(sources: Sources) -> list[str]:
    return [f"{sources.checkins[0]}", f"--friends={sources.friends}", f"--venues={sources.venues}"]


def _commands(sources: Sources, folder: Path, evaluates: bool) -> Iterator[tuple[str, float]]:
    commands: dict[str, list[str]] = {
        "check": [],
        "places": [],
        "next": [f"--queries={_write_queries(sources, folder)}"],
        "route": ["--start=Union Square", "--at=2010-06-05T10:00", "--hours=4"],
        "report": [f"--out={folder / 'report.html'}"],
        **({"evaluate": []} if evaluates else {}),
    }
    for command, options in commands.items():
        memory_mb, seconds = timed(partial(_run, command, *_arguments(sources), *options))
        yield f"saunter {command}, s", seconds
        yield f"saunter {command}, MB", memory_mb


def _write_queries(sources: Sources, folder: Path) -> Path:
    city = open_study(sources).city
    visits = city.visits.sample(QUERIES, random_state=0)
    queries = visits.join(city.users["user_id"], on="user").join(
        city.places["place_id"], on="place"
    )
    path = folder / "queries.csv"
    queries[["user_id", "place_id", "time"]].to_csv(path, index=False)
    return path


def _run(*arguments: str) -> float:
    """Run a command, and give its peak memory."""
    quiet = subprocess.DEVNULL
    with subprocess.Popen([*SAUNTER, *arguments], stdout=quiet, stderr=quiet) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"saunter {' '.join(arguments)} failed.")
    return megabytes(usage)


def _actions(browser: Browser, sources: Sources, evaluates: bool) -> Iterator[tuple[str, float]]:
    with dashboard(*_arguments(sources)) as server:
        visitor = Visitor.of(browser, server.url)
        visitor.open()
        for label, action in _clicks(visitor, evaluates).items():
            yield f"{label}, s", seconds_to_drawn(visitor.page, action)
        visitor.page.context.close()
        server.process.terminate()
        yield "Server, MB", megabytes(os.wait4(server.process.pid, 0)[2])


def _clicks(visitor: Visitor, evaluates: bool) -> dict[str, Callable[[], None]]:
    page = visitor.page

    def press(text: str) -> Callable[[], None]:
        return page.get_by_test_id("stMain").get_by_text(text, exact=True).first.click

    def link(title: str) -> Callable[[], None]:
        return page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click

    grid, chart = page.get_by_test_id("stDataFrame").first, page.get_by_test_id("stDeckGlJsonChart")
    return {
        "Open Routes before the models are fitted": link("Routes"),
        "Open Places": link("Places"),
        "Places: select a row": partial(grid.click, position={"x": 150, "y": 160}, delay=50),
        "Places: hidden gems": press("Hidden gems"),
        "Places: compare methods": press("Compare methods"),
        "Open Insights": link("Insights"),
        **{f"Insights: {topic}": press(topic) for topic in TOPICS},
        "Open Data": link("Data"),
        "Open Routes": link("Routes"),
        "Routes: a longer day": page.get_by_test_id("stNumberInputStepUp").first.click,
        "Routes: click the map": partial(chart.click, position={"x": 400, "y": 200}),
        "Routes: another route": page.get_by_test_id("stRadio").get_by_text("━━").nth(1).click,
        "Open Tuning": link("Tuning"),
        "Tuning: sampler traces": press("Next stop"),
        **({"Open Evaluation, which fits every method": link("Evaluation")} if evaluates else {}),
    }


def _starts(browser: Browser, folder: Path) -> Iterator[tuple[str, float]]:
    yield "saunter --help, s", timed(partial(_run, "--help"))[1]
    never_compiled = os.environ | {"NUMBA_CACHE_DIR": str(folder / "numba")}
    yield "First map, compiling, s", _first_map(browser, never_compiled)
    yield "First map, s", _first_map(browser, dict(os.environ))
    with dashboard() as server:
        visitor = Visitor.of(browser, server.url)
        visitor.open("data")

        def upload_and_plan() -> None:
            upload(visitor, public_sources("gowalla-new-york"))
            visitor.page.get_by_test_id("stSidebarNav").get_by_role("link", name="Routes").click()
            visitor.page.get_by_text("Set out from").first.wait_for()

        yield "Gowalla from upload to routes, s", timed(upload_and_plan)[1]


def _first_map(browser: Browser, environment: dict[str, str]) -> float:
    started = time.perf_counter()
    with dashboard(env=environment) as server:
        page = Visitor.of(browser, server.url).page
        page.goto(server.url, wait_until="commit")
        page.get_by_test_id("stDeckGlJsonChart").locator("canvas").first.wait_for()
        seconds = time.perf_counter() - started
        page.context.close()
    return seconds
