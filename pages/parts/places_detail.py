"""The selected place: why it ranks where it does, its hours, and the next stop."""

import pandas as pd
import streamlit as st

from engine.palette import BLUE, GREY
from engine.ranking.profile import busy_hours, next_places, reasons
from pages.parts.places_view import View
from pages.shared.layout import explained
from pages.shared.text import literal

ROW_PX = 24
HOURS_PX = 170


def place_detail(view: View, listed: pd.DataFrame, place: int) -> None:
    why = reasons(view.city, view.ranking, view.evidence, place)
    st.subheader(literal(f"{listed['rank'][place]}. {listed['name'][place]}"), anchor=False)
    if category := listed["category"][place]:
        st.caption(literal(category))
    st.markdown(literal(" ".join(why.sentences)))

    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("**How many independent visitors**")
        _bars(pd.DataFrame({"name": why.visitors.keys(), "visitors": why.visitors.values()}))
        st.markdown("**What its visitors do**")
        _habits(why.habits)
    with right:
        too_few = f"Too few people to show: each bar needs {view.city.privacy.min_visitors}."
        st.markdown("**Busy hours**")
        with explained():
            hours = busy_hours(view.city, place)
            st.caption(too_few) if hours.empty else _hours(hours)
        st.markdown("**Where people go next**")
        with explained():
            onward = next_places(view.city, place)
            st.caption(too_few) if onward.empty else _bars(onward)


def _bars(rows: pd.DataFrame) -> None:
    """One bar a row, even where two rows have one name."""
    rows = rows.assign(visitors=rows["visitors"].round(), row=range(len(rows)))
    text = {"type": "text", "color": GREY}
    layers = [
        {"mark": {"type": "bar", "color": BLUE}},
        {"mark": text | {"align": "left", "dx": 4}, "encoding": {"text": {"field": "visitors"}}},
        {
            "mark": text | {"align": "right", "dx": -6, "limit": 200},
            "encoding": {"text": {"field": "name"}, "x": {"value": 0}},
        },
    ]
    encoding = {
        "y": {"field": "row", "type": "ordinal", "axis": None},
        "x": {"field": "visitors", "type": "quantitative", "axis": None},
    }
    st.vega_lite_chart(
        rows, {"layer": layers, "encoding": encoding}, height=ROW_PX * len(rows) + 20
    )


def _habits(habits: pd.DataFrame) -> None:
    rows = habits.set_axis(["Here", "Whole city"], axis="columns").reset_index(names="habit")
    colours = {"domain": ["Here", "Whole city"], "range": [BLUE, GREY]}
    encoding = {
        "y": {"field": "habit", "sort": None, "axis": {"title": None, "labelLimit": 200}},
        "yOffset": {"field": "where"},
        "x": {"field": "share", "type": "quantitative", "axis": {"title": None, "format": "%"}},
        "color": {
            "field": "where",
            "scale": colours,
            "legend": {"title": None, "orient": "bottom"},
        },
        "tooltip": [{"field": "where"}, {"field": "share", "format": ".0%"}],
    }
    st.vega_lite_chart(
        rows.melt("habit", var_name="where", value_name="share"),
        {"mark": "bar", "encoding": encoding},
        height=ROW_PX * len(rows) + 100,
    )


def _hours(hours: pd.DataFrame) -> None:
    clock = {"values": list(range(0, 25, 3)), "labelExpr": "datum.value + ':00'", "title": None}
    encoding = {
        "x": {"field": "hour", "type": "quantitative", "scale": {"domain": [0, 24]}, "axis": clock},
        "x2": {"field": "until"},
        "y": {"field": "visitors", "type": "quantitative", "title": "Visitors"},
        "y2": {"datum": 0},
        "tooltip": [{"field": column} for column in ("hour", "until", "visitors")],
    }
    mark = {"type": "rect", "color": BLUE, "x2Offset": -1}
    st.vega_lite_chart(hours, {"mark": mark, "encoding": encoding}, height=HOURS_PX)
