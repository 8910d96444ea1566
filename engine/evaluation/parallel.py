"""Independent fits, two at a time."""

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from threading import Event
from typing import TypeVar

from engine.progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

THREADS = 2
REPORT_SECONDS = 0.05


def for_each(
    items: Sequence[Item], work: Callable[[Item, Progress], Result], progress: Progress, step: str
) -> list[Result]:
    """`work(item, its own progress)` for each item, in order.

    Only the caller's thread reports. If that or any work raises, this returns at once, and the
    work that is under way stops at its next report.
    """
    stopped = Event()

    def stop_if_asked(share_done: float, step: str) -> None:
        if stopped.is_set():
            raise CancelledError

    pool = ThreadPoolExecutor(THREADS)
    try:
        futures = [pool.submit(work, item, stop_if_asked) for item in items]
        while True:
            done, waiting = wait(futures, REPORT_SECONDS, FIRST_EXCEPTION)
            results = [future.result() for future in futures if future in done]
            if not waiting:
                progress(1, step)
                return results
            progress(len(done) / len(items), f"{step}: {len(done)} of {len(items)} done")
    finally:
        stopped.set()
        pool.shutdown(wait=False, cancel_futures=True)
