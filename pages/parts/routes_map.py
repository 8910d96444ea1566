"""The routes on a map. A click anywhere moves the start."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pydeck
import streamlit as st

from engine.geo import distance_m
from engine.palette import rgba, series_colour
from engine.routing import Leg, Plan, RouteRequest
from pages.parts.routes_request import change_request
from pages.shared.layout import attempt
from pages.shared.maps import Clicked, click_grid, layer, show_map, text_layer, view_of

Point = tuple[float, float]  # longitude, latitude

HEIGHT_PX = 520
# The opacity and the width in pixels of a line.
CHOSEN_LINE, OTHER_LINE = (255, 5), (130, 3)
CHOSEN_TEXT_PX, OTHER_TEXT_PX = 14, 10
DASHES_ACROSS = 60
WHITE, INK = rgba("#FFFFFF"), rgba("#1B1F27")


def route_map(plan: Plan, chosen: int, request: RouteRequest) -> None:
    """Every route with its numbered stops. The chosen one is bold and on top."""
    points = [point for route in plan.routes for leg in route.legs for point in leg.line]
    lon, lat = np.transpose(points)
    dash_m = max(float(distance_m(lat.min(), lon.min(), lat.max(), lon.max())), 600) / DASHES_ACROSS

    def start_at(_: str, row: Clicked) -> None:
        start = row.get("place_id") or f"{row['lat']:.5f}, {row['lon']:.5f}"
        attempt(lambda: change_request(request, start=start))

    drawing_order = sorted(range(len(plan.routes)), key=lambda number: number == chosen)
    layers = [
        click_grid(lat, lon, "Start here"),
        _lines(plan, chosen, dash_m),
        text_layer(
            "stops",
            pd.concat(_markers(plan, number, chosen) for number in drawing_order),
            get_size="size",
            get_color=WHITE,
            background=True,
            get_background_color="colour",
            background_padding=[6, 3],
            background_border_radius=10,
            get_border_color=WHITE,
            get_border_width=1.5,
        ),
    ]
    show_map(layers, view_of(lat, lon), key="route_map", on_click=start_at, height_px=HEIGHT_PX)
    if not all(leg.follows_streets for leg in plan.routes[chosen].legs):
        st.caption("Dashed lines are estimates. To follow the streets, add them on the Data page.")


def _markers(plan: Plan, number: int, chosen: int) -> pd.DataFrame:
    route, colour = plan.routes[number], series_colour(number)
    start, end = route.start, route.end
    ends = {"Start": start} | ({"End": end} if end and end != start else {})
    rows = [(s.lat, s.lon, s.place_id, text, s.name, INK) for text, s in ends.items()]
    for order, stop in enumerate(route.stops, start=1):
        tip = f"{stop.name}\n{stop.arrive:%H:%M} to {stop.leave:%H:%M}. Click to start here."
        rows.append((stop.lat, stop.lon, stop.place_id, str(order), tip, rgba(colour)))
    markers = pd.DataFrame(rows, columns=["lat", "lon", "place_id", "text", "tip", "colour"])
    if number == chosen:
        return markers.assign(size=CHOSEN_TEXT_PX)
    # A place has one marker: two would print their numbers over each other.
    earlier = [plan.routes[chosen], *plan.routes[:number]]
    taken = {stop.place_id for other in earlier for stop in other.stops}
    stops = markers.iloc[len(ends) :]
    return stops[~stops["place_id"].isin(taken)].assign(size=OTHER_TEXT_PX)


def _lines(plan: Plan, chosen: int, dash_m: float) -> pydeck.Layer:
    """The chosen route is drawn last, and so on top."""
    others = {number: OTHER_LINE for number in range(len(plan.routes)) if number != chosen}
    rows = [
        {"path": path, "colour": rgba(series_colour(number), opacity), "width": width_px}
        for number, (opacity, width_px) in (others | {chosen: CHOSEN_LINE}).items()
        for leg in plan.routes[number].legs
        for path in _strokes(leg, dash_m)
    ]
    return layer(
        "PathLayer",
        "legs",
        pd.DataFrame(rows),
        get_path="path",
        get_color="colour",
        get_width="width",
        width_units="'pixels'",
        joint_rounded=True,
    )


def _strokes(leg: Leg, dash_m: float) -> list[list[list[float]]]:
    """One line along the streets, or dashes for an estimate."""
    if leg.follows_streets:
        return [np.round(leg.line, 5).tolist()]
    return [dash for start, end in pairwise(leg.line) for dash in _dashes(start, end, dash_m)]


def _dashes(start: Point, end: Point, dash_m: float) -> list[list[list[float]]]:
    dashes = max(1, round(float(distance_m(*start[::-1], *end[::-1])) / dash_m))
    points = np.linspace(start, end, 3 * dashes).round(5).tolist()
    return [points[first : first + 3 : 2] for first in range(0, len(points), 3)]
