"""Independent fits, two at a time."""

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from functools import partial
from threading import Event
from typing import TypeVar

from engine.compiled import THREADS
from engine.progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

REPORT_SECONDS = 0.05
UNFINISHED_CREDIT = 0.8  # the most that work under way counts for, since more stages may follow


def for_each(
    items: Sequence[Item], work: Callable[[Item, Progress], Result], progress: Progress, step: str
) -> list[Result]:
    """`work(item, its own progress)` for each item, in order.

    Only the caller's thread reports. If that or any work raises, this returns at once, and the
    work that is under way stops at its next report.
    """
    stopped = Event()
    shares = [0.0] * len(items)

    def report(number: int, share_done: float, step: str) -> None:
        if stopped.is_set():
            raise CancelledError
        # Work in several stages starts from 0 again, and the bar should not go back.
        shares[number] = max(shares[number], share_done)

    pool = ThreadPoolExecutor(THREADS)
    try:
        futures = [pool.submit(work, item, partial(report, n)) for n, item in enumerate(items)]
        while True:
            done, waiting = wait(futures, REPORT_SECONDS, FIRST_EXCEPTION)
            results = [future.result() for future in futures if future in done]
            if not waiting:
                progress(1, step)
                return results
            begun = sum(shares[n] for n, future in enumerate(futures) if future in waiting)
            share_done = (len(done) + begun * UNFINISHED_CREDIT) / len(items)
            progress(share_done, f"{step}: {len(done)} of {len(items)} done")
    finally:
        stopped.set()
        pool.shutdown(wait=False, cancel_futures=True)
