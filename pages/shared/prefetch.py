"""Gets the first routes ready while the user is still looking at another page."""

from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import replace
from datetime import date
from threading import Lock, Thread, main_thread

import streamlit as st

from engine.cli.serving import Served
from engine.errors import InputError
from engine.routing.suggestion import suggested_request
from engine.study import Study
from pages.shared.workspace import Workspace, workspace

_one_at_a_time = Lock()


def prefetch_routes() -> None:
    """Start once for each change of data or settings. Only the launcher's server does this."""
    space = workspace()
    if Served.data and st.session_state.get("prefetched") is not space.study:
        st.session_state["prefetched"] = space.study
        Thread(target=_plan_ahead, args=(space, space.study), daemon=True).start()


def _plan_ahead(space: Workspace, study: Study) -> None:
    def stop_if_unwanted(share_done: float = 0, step: str = "") -> None:
        if space.study is not study or not main_thread().is_alive():
            raise CancelledError

    with _one_at_a_time, suppress(CancelledError, InputError):
        stop_if_unwanted()
        ahead = replace(study, progress=stop_if_unwanted)
        ahead.routes(suggested_request(ahead.knowledge, date.today()))
