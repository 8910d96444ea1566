"""A timeline for each route, with a menu at each stop, and what the traveller's friends like."""

from collections.abc import Callable
from html import escape
from string import ascii_uppercase

import streamlit as st

from engine.palette import series_colour
from engine.routing import Plan, Route, RouteRequest, Stop
from engine.routing.edits import dropped, pinned, swapped, unpinned, with_stay
from engine.routing.friends import friends_tastes
from engine.routing.request import LONGEST_STAY_MINUTES
from engine.routing.wording import leg_text, route_summary
from engine.study import Study
from pages.parts.routes_request import use_request
from pages.shared.layout import attempt, explained

CARDS_A_ROW = 3
STAY_STEP_MINUTES = 15
FAINT = "opacity:.72;font-size:.82em"


def route_label(number: int, route: Route) -> str:
    return f"{ascii_uppercase[number]}: {route.name}"


def route_cards(plan: Plan) -> None:
    width = min(len(plan.routes), CARDS_A_ROW)
    columns = [column for _ in plan.routes[::width] for column in st.columns(width)]
    for number, (route, column) in enumerate(zip(plan.routes, columns, strict=False)):
        with column.container(border=True, gap="xsmall", key=f"route-{number}"):
            _card(plan.request, route, number)


def friends_panel(study: Study, user_id: str) -> None:
    st.subheader("What your friends like", anchor=False)
    with explained():
        tastes = friends_tastes(study.next_stop, user_id)
        topics, places = st.columns(2)
        share = st.column_config.ProgressColumn("Share of their places", format="percent")
        topics.dataframe(
            tastes.topics, hide_index=True, column_config={"topic": "Topic", "share": share}
        )
        if tastes.places.empty:
            places.caption("No one place has had enough of your friends to be named.")
        else:
            titles = {"name": "Place", "friends": "Friends who have been"}
            places.dataframe(tastes.places, hide_index=True, column_config=titles)


def _card(request: RouteRequest, route: Route, number: int) -> None:
    colour = series_colour(number)
    st.html(
        f'<div style="border-left:5px solid {colour};padding-left:.6em;margin-bottom:.5em">'
        f"<b>{escape(route_label(number, route))}</b>"
        f'<div style="{FAINT}">{route_summary(route)}<br>'
        f"Topics: {escape('; '.join(route.topics))}</div></div>"
        f"<b>{route.depart:%a %H:%M}</b> Set out from {escape(route.start.name)}"
    )
    for order, (stop, leg) in enumerate(zip(route.stops, route.legs, strict=False), start=1):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"):
            st.html(_stop_html(stop, order, colour, leg_text(leg, route.mode, stop.wait_minutes)))
            _stop_menu(request, route, stop, key=f"route-{number}-stop-{order}")
    if route.end:
        st.html(
            f'<div style="{FAINT}">↓ {leg_text(route.legs[-1], route.mode)}</div>'
            f"<b>{route.finish:%H:%M}</b> Arrive at {escape(route.end.name)}"
        )


def _stop_html(stop: Stop, order: int, colour: str, way_there: str) -> str:
    badge = f"background:{colour};color:#fff;border-radius:1em;padding:0 .45em;font-weight:600"
    details = " · ".join(filter(None, [*stop.reasons, stop.hours]))
    return (
        f'<div style="{FAINT}">↓ {way_there}</div>'
        f'<div style="overflow-wrap:anywhere"><span style="{badge}">{order}</span> '
        f"<b>{stop.arrive:%H:%M} to {stop.leave:%H:%M}</b> <bdi>{escape(stop.name)}</bdi></div>"
        f'<div style="{FAINT}">{escape(details)}</div>'
    )


def _stop_menu(request: RouteRequest, route: Route, stop: Stop, key: str) -> None:
    place, stay = stop.place_id, round(stop.stay_minutes)
    is_pinned = place in request.must_see
    edits: dict[str, Callable[[], RouteRequest]] = {
        "Unpin" if is_pinned else "Pin to every route": lambda: (
            unpinned(request, place) if is_pinned else pinned(request, place)
        ),
        "Swap for another place": lambda: swapped(request, route, place),
        "Drop": lambda: dropped(request, place),
    }
    longer, shorter = stay + STAY_STEP_MINUTES, stay - STAY_STEP_MINUTES
    if longer <= LONGEST_STAY_MINUTES:
        edits[f"Stay {STAY_STEP_MINUTES} min longer"] = lambda: with_stay(request, place, longer)
    if shorter > 0:
        edits[f"Stay {STAY_STEP_MINUTES} min less"] = lambda: with_stay(request, place, shorter)
    st.menu_button(
        "Pinned" if is_pinned else "Edit",
        list(edits),
        key=key,
        type="tertiary",
        on_click=attempt,
        args=(lambda: use_request(edits[st.session_state[key]]()),),
    )
