"""The charts and maps of insights as inline SVG."""

import json
from collections.abc import Sequence

import pandas as pd
import vl_convert
from markupsafe import Markup

from engine.city import City
from engine.export.static_map import Caption, MapPath, Marker, Region, static_map
from engine.insights import Chart, Map
from engine.insights.charts import shades
from engine.insights.maps import PIN_COLOUR, Line

CHART_WIDTH = 740
CHART_STYLE = {
    "font": "Arial, Helvetica, sans-serif",
    "view": {"stroke": None},
    "axis": {"labelFontSize": 12, "titleFontSize": 12, "gridColor": "#e8eaed"},
    "legend": {"labelFontSize": 12},
    "aria": False,
}
CAPTIONS = 12


def chart_svg(chart: Chart) -> Markup:
    spec = {
        **chart.spec,
        "data": {"values": json.loads(chart.rows.to_json(orient="records"))},
        "width": CHART_WIDTH,
        "autosize": {"type": "fit-x", "contains": "padding"},
        "config": CHART_STYLE | shades(on_dark=False),
    }
    return Markup(vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]))


def map_svg(exhibit: Map, city: City, streets: Sequence[Line]) -> Markup:
    pins = [Marker(*exhibit.pin, colour=PIN_COLOUR, radius=9)] if exhibit.pin else []
    return static_map(
        exhibit.title,
        city,
        markers=[*pins, *_markers(exhibit.styled())] if exhibit.marks == "points" else (),
        paths=_paths(exhibit) if exhibit.marks == "arcs" else (),
        regions=_regions(exhibit) if exhibit.marks == "areas" else (),
        streets=streets,
        captions=_captions(exhibit.rows, exhibit.marks == "arcs"),
        frame=exhibit.frame(),
    )


def _markers(rows: pd.DataFrame) -> list[Marker]:
    """The smallest on top."""
    marks = rows.sort_values("size_px", kind="stable")[["lat", "lon", "tip", "colour", "size_px"]]
    return [Marker(lat, lon, "", *look) for lat, lon, *look in marks.to_numpy()]


def _paths(exhibit: Map) -> list[MapPath]:
    looks = exhibit.styled()[["colour", "size_px"]].to_numpy()
    return [
        MapPath(line, colour=colour, width=width, bowed=True)
        for line, (colour, width) in zip(exhibit.lines(), looks, strict=True)
    ]


def _regions(exhibit: Map) -> list[Region]:
    looks = exhibit.styled()[["colour", "tip"]].to_numpy()
    return [
        Region([ring for rings in polygons for ring in rings], *look)
        for polygons, look in zip(exhibit.polygons(), looks, strict=True)
    ]


def _captions(rows: pd.DataFrame, are_arcs: bool) -> list[Caption]:
    """Paper has no tooltips, so the busiest marks are named. An arc is named by its two ends."""
    rows = rows.sort_values("people", ascending=False, kind="stable").head(CAPTIONS)
    ends = (
        [["lat", "lon", "from"], ["to_lat", "to_lon", "to"]]
        if are_arcs
        else [["lat", "lon", "name"]]
    )
    return [Caption(*row[end]) for _, row in rows.iterrows() for end in ends]
