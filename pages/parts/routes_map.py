"""The routes on a map. A click anywhere moves the start."""

from textwrap import shorten

import numpy as np
import pandas as pd
import pydeck
import streamlit as st

from engine.geo import distance_m
from engine.palette import rgba, series_colour
from engine.routing import Leg, Plan, Route, RouteRequest
from pages.parts.routes_cards import route_label
from pages.parts.routes_request import change_request
from pages.shared.layout import attempt
from pages.shared.maps import Clicked, click_grid, layer, legend, show_map, text_layer, view_of

HEIGHT_PX = 480
PHONE_ZOOM = 0.3  # zoomed out this much, the routes also fit a phone
LEGEND_CHARACTERS = 48  # an entry does not wrap
MARKER_PX = 21
LINE_OPACITY = 215
DASHES_ACROSS = 60
WHITE, INK = rgba("#FFFFFF"), rgba("#1B1F27")


def route_map(plan: Plan, request: RouteRequest) -> None:
    """All routes, or the one picked under the map."""
    letters = [route_label(n, route)[0] for n, route in enumerate(plan.routes)]
    picked = st.session_state.get("route_in_focus")
    routes = {
        n: route
        for n, route in enumerate(plan.routes)
        if picked not in letters or picked == letters[n]
    }
    markers = _markers(routes)
    lat, lon = markers["lat"], markers["lon"]
    dash_m = max(float(distance_m(lat.min(), lon.min(), lat.max(), lon.max())), 600) / DASHES_ACROSS

    def start_at(_: str, row: Clicked) -> None:
        start = row.get("place_id") or f"{row['lat']:.5f}, {row['lon']:.5f}"
        attempt(lambda: change_request(request, start=start))

    layers = [
        click_grid(lat, lon, "Start here"),
        _lines(routes, dash_m),
        text_layer(
            "stops",
            markers,
            get_color=WHITE,
            get_pixel_offset="offset",
            background=True,
            get_background_color="colour",
            background_padding=[6, 3],
            background_border_radius=10,
            get_border_color=WHITE,
            get_border_width=1.5,
        ),
    ]
    view = view_of(lat, lon)
    view.zoom -= PHONE_ZOOM
    show_map(layers, view, key="route_map", on_click=start_at, height_px=HEIGHT_PX)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.pills("Show one route", letters, key="route_in_focus", label_visibility="collapsed")
        hint = "Pick a letter to see one route alone."
        if not all(leg.follows_streets for route in plan.routes for leg in route.legs):
            hint += " Dashed legs are estimates: add streets on the Data page."
        st.caption(hint)
    labels = {
        n: shorten(route_label(n, route), LEGEND_CHARACTERS, placeholder="…")
        for n, route in routes.items()
    }
    legend({label: series_colour(number) for number, label in labels.items()})


def _markers(routes: dict[int, Route]) -> pd.DataFrame:
    """The numbers of a stop that several routes share stand side by side."""
    start, end = next((route.start, route.end) for route in routes.values())
    ends = {"Start": start} | ({"End": end} if end and end != start else {})
    rows = [(s.lat, s.lon, s.place_id, text, s.name, INK) for text, s in ends.items()]
    for number, route in routes.items():
        colour = rgba(series_colour(number))
        for order, stop in enumerate(route.stops, start=1):
            tip = f"{stop.name}\n{stop.arrive:%H:%M} to {stop.leave:%H:%M}. Click to start here."
            rows.append((stop.lat, stop.lon, stop.place_id, str(order), tip, colour))
    markers = pd.DataFrame(rows, columns=["lat", "lon", "place_id", "text", "tip", "colour"])
    together = markers.groupby(["lat", "lon"])
    across_px = (together.cumcount() - (together["text"].transform("size") - 1) / 2) * MARKER_PX
    return markers.assign(offset=across_px.map(lambda x: [x, 0]))


def _lines(routes: dict[int, Route], dash_m: float) -> pydeck.Layer:
    """The best route is drawn last, and so on top."""
    rows = [
        {"path": path, "colour": rgba(series_colour(number), LINE_OPACITY)}
        for number, route in reversed(routes.items())
        for leg in route.legs
        for path in _strokes(leg, dash_m)
    ]
    return layer(
        "PathLayer",
        "legs",
        pd.DataFrame(rows),
        get_path="path",
        get_color="colour",
        get_width=4,
        width_units="'pixels'",
        joint_rounded=True,
    )


def _strokes(leg: Leg, dash_m: float) -> list[list[list[float]]]:
    """One line along the streets, or dashes for an estimate."""
    if leg.follows_streets:
        return [np.round(leg.line, 5).tolist()]
    dashes = max(1, round(leg.metres / dash_m))
    points = np.linspace(leg.line[0], leg.line[-1], 3 * dashes).round(5).tolist()
    return [points[first : first + 3 : 2] for first in range(0, len(points), 3)]
