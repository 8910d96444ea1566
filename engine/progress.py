"""How long work reports back."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Takes the share done (0 to 1) and what is under way.

It may raise to interrupt the work, so call it often, and only from the caller's own thread.
"""


def no_progress(share_done: float, step: str) -> None:
    """Report to nobody."""
