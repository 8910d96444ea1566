"""Gets the first routes ready while the user is still looking at another page."""

from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import replace
from datetime import date
from threading import Lock, Timer

import streamlit as st

from engine.cli.serving import Served
from engine.errors import InputError
from engine.routing.suggestion import suggested_request
from engine.study import Study
from pages.shared.workspace import Workspace, workspace

DRAWING_SECONDS = 3.0  # first leave the processor to the browser, which is drawing this page

_one_at_a_time = Lock()


def prefetch_routes() -> None:
    """Start once for each change of data or settings. Only the launcher's server does this."""
    space = workspace()
    if Served.data and st.session_state.get("prefetched") is not space.study:
        st.session_state["prefetched"] = space.study
        timer = Timer(DRAWING_SECONDS, _plan_ahead, (space, space.study))
        timer.daemon = True
        timer.start()


def _plan_ahead(space: Workspace, study: Study) -> None:
    def stop_if_unwanted(share_done: float = 0, step: str = "") -> None:
        if space.study is not study:
            raise CancelledError

    # A pool refuses work with RuntimeError while Python exits. A page meets any real fault anew.
    with _one_at_a_time, suppress(CancelledError, InputError, RuntimeError):
        stop_if_unwanted()
        ahead = replace(study, progress=stop_if_unwanted)
        ahead.routes(suggested_request(ahead.knowledge, date.today()))
