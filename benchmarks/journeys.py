"""Things that people do in the dashboard, for the benchmark and the browser tests."""

from benchmarks.browser import Visitor
from engine.intake import Sources


def upload(visitor: Visitor, sources: Sources) -> None:
    """Load files on the Data page."""
    page = visitor.page
    slots = page.locator("input[type=file]")
    for slot, path in enumerate((sources.checkins[0], sources.friends, sources.venues)):
        if path:
            slots.nth(slot).set_input_files(path)
    page.wait_for_load_state("networkidle")
    visitor.settle()
    visitor.click(page.get_by_role("button", name="Load these files"))
